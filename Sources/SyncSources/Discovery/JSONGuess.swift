import SyncCore

/// Finds the items of an unknown API, and writes the keys of a `json` source for them.
enum JSONGuess {
  /// The items that the fields are guessed from. An id has to hold for all.
  private static let sampleSize = 20
  private static let candidateLimit = 8
  private static let nextLinks = [
    "next", "next_url", "next_page_url", "next_page", "links/next", "links/next/href",
    "_links/next/href", "meta/next_page", "meta/next", "paging/next", "pagination/next",
    "pagination/next_url", "info/next", "@odata.nextLink",
  ]
  private static let cursorKeys = [
    "cursor", "next_cursor", "nextCursor", "endCursor", "after", "nextPageToken", "next_token",
  ]

  /// Nil for a document that is neither an object nor an array whose items can be told apart.
  static func keys(for json: JSONSlice) -> JSON? {
    let arrays = JSONSurvey(json).arrays.prefix(candidateLimit)
    for array in arrays where array.hasUsualKey && !array.isInArray {
      if let keys = keys(for: array, in: json) { return keys }
    }
    // Without a telling name, the array that makes the fullest entries is taken.
    let guesses = isEntry(json) ? [] : arrays.compactMap { keys(for: $0, in: json) }
    func fullness(_ keys: JSON) -> Int { keys["fields"].members?.count ?? 0 }
    if let best = guesses.max(by: { fullness($0) < fullness($1) }) { return best }
    guard json.members != nil else { return nil }
    return ["item": "", "fields": FieldGuess(sample: [json]).fields(besides: [:]).nonEmpty]
  }

  /// What the keys that were guessed have found, and what else there is.
  static func notes(on keys: JSON, for json: JSONSlice, count: Int) -> [String] {
    let isSingle = !keys["item"].isNull
    let items = JSONPointer(parsing: keys["items"].string ?? "") ?? .root
    var notes = [
      isSingle
        ? "This is JSON: \(json.summary)."
        : "This is JSON, with \(count.counting("item")) at \(items.place)."
    ]
    let survey = JSONSurvey(json)
    let others = survey.arrays.filter { array in
      let isOther = isSingle || !array.pointer.steps.starts(with: items.steps)
      return isOther && array.value.child(at: "0")?.members != nil
    }
    if !others.isEmpty {
      notes.append(
        "It also has objects in the array at \(others.map(\.pointer.place).enumeration).")
    }
    let cursor = survey.places.first { place in
      !place.isInArray && cursorKeys.contains(place.pointer.steps.last ?? "")
        && place.value.scalar.scalarText != nil
    }
    if !isSingle, keys["next"].isNull, let cursor {
      notes.append(
        #"For further pages, set "next_cursor" to \#(cursor.pointer.place), and "cursor_param" to the parameter that takes it."#
      )
    }
    if !isSingle, keys["fields"]["title"].isNull, let first = items.value(in: json).child(at: "0") {
      notes.append(#"Nothing looks like a "title". The first item is \#(first.summary)."#)
    }
    return notes
  }

  /// The pointers that may be an item's id, the likeliest first.
  static func idCandidates(in item: JSONSlice) -> [JSONPointer] {
    FieldGuess(sample: [item]).idCandidates
  }

  /// One repository or one release has arrays too, such as its files.
  private static func isEntry(_ json: JSONSlice) -> Bool {
    let members = json.members(named: ["id", "name", "title"])
    return members["id"] != nil && members.values.count > 1
  }

  private static func keys(for array: JSONSurvey.Place, in json: JSONSlice) -> JSON? {
    guard let items = array.value.elements else { return nil }
    let sample = Array(items.prefix(sampleSize))
    let isWholeReply = array.pointer == .root
    // Within an object, an array of plain values is an entry's tags or a series of numbers.
    guard isWholeReply || sample.first?.members != nil || isEmptyList(array) else { return nil }
    let guess = FieldGuess(sample: sample)
    let candidates = sample.first?.isContainer == false ? [.root] : guess.idCandidates
    let id = candidates.prefix(candidateLimit).first { tellsApart(items, by: $0) }
    guard id != nil || sample.isEmpty else { return nil }
    let keys: JSON = [
      "items": array.pointer.text.nonEmpty,
      "fields": guess.fields(besides: ["id": id?.text]).nonEmpty,
      "next": nextLink(in: json)?.text,
    ]
    return keys
  }

  private static func isEmptyList(_ array: JSONSurvey.Place) -> Bool {
    array.value.child(at: "0") == nil && array.hasUsualKey
  }

  private static func tellsApart(_ items: some Sequence<JSONSlice>, by pointer: JSONPointer) -> Bool
  {
    var seen: Set<String> = []
    return items.allSatisfy { item in
      guard let id = pointer.value(in: item).scalar.scalarText?.trimmed.nonEmpty else {
        return false
      }
      // An API may well repeat an item, and a key of this name is its id all the same.
      return pointer == .id || seen.insert(id).inserted
    }
  }

  private static func nextLink(in json: JSONSlice) -> JSONPointer? {
    nextLinks.map { JSONPointer(steps: $0.parts("/")) }.first { pointer in
      let link = pointer.value(in: json).scalar.string ?? ""
      return ["http://", "https://", "/", "?"].contains(where: link.hasPrefix)
    }
  }
}

extension JSON {
  /// Nil for an object without members.
  fileprivate var nonEmpty: JSON? { members?.isEmpty == true ? nil : self }
}
