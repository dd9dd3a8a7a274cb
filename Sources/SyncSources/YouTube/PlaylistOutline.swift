import SyncCore

/// What the pages of a playlist have said, as far as a refresh needs it when they are unchanged.
struct PlaylistOutline {
  let tokens: [String?]
  let videoIDs: [String]
  let cursor: String?
  /// No video has to be looked up each time, as one that is live, upcoming or not there yet.
  var isSettled = false

  var text: String {
    let json: JSON = ["tokens": tokens, "ids": videoIDs, "cursor": cursor, "settled": isSettled]
    return json.text
  }
}

extension PlaylistOutline {
  init(_ listing: PlaylistWalk.Listing) {
    self.init(tokens: listing.tokens, videoIDs: listing.items.map(\.id), cursor: listing.cursor)
  }

  init?(text: String?) {
    guard let json = text.flatMap(JSON.init(text:)), let tokens = json["tokens"].array,
      let ids = json["ids"].array
    else { return nil }
    self.init(
      tokens: tokens.map(\.string), videoIDs: ids.compactMap(\.string),
      cursor: json["cursor"].string, isSettled: json["settled"].bool == true)
  }
}
