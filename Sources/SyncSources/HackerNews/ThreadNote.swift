import SyncCore

/// What the next update of a stored thread has to know, beside its comments.
struct ThreadNote: Sendable {
  /// The `max_comments` that it was read under.
  let limit: Int
  let isCut: Bool
  /// How many comments it has, and how many its story counted.
  let length: Int
  let count: Int
  /// That of its walk. It need not be zero, but stays the same while all changes are found.
  let shortfall: Int
  /// The comments to be asked for again: those that were held back, or had a reply missing.
  let doubtfulIDs: [Int]

  init(_ walk: ThreadLoader.Walk, limit: Int) {
    self.limit = limit
    isCut = walk.isCut
    length = walk.comments.count
    count = walk.story.commentCount
    shortfall = walk.shortfall
    let delayed = walk.comments.values.filter(\.isDelayed).map(\.id)
    doubtfulIDs = (walk.parentsOfMissing + delayed).unique().sorted()
  }

  /// Nil also if it was made under another limit.
  init?(text: String?, limit: Int) {
    guard let json = text.flatMap(JSON.init(text:)), json["limit"].int == limit,
      let length = json["length"].int, let count = json["count"].int,
      let shortfall = json["shortfall"].int, let doubts = json["doubts"].array
    else { return nil }
    self.limit = limit
    isCut = json["cut"].bool == true
    self.length = min(max(length, 0), limit)
    self.count = count
    self.shortfall = shortfall
    doubtfulIDs = doubts.compactMap(\.int)
  }

  var text: String {
    let json: JSON = [
      "limit": limit, "cut": isCut, "length": length, "count": count, "shortfall": shortfall,
      "doubts": doubtfulIDs,
    ]
    return json.text
  }
}
