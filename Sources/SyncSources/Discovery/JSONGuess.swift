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
    let survey = JSONSurvey(json)
    let arrays = survey.arrays.prefix(candidateLimit)
    for array in arrays where array.hasUsualKey && !array.isInArray {
      if let keys = keys(for: array, in: json) { return keys }
    }
    if !isEntry(json) {
      // Anything smaller is one of a reply's details.
      let leastSize = max(json.size / 3, arrays.map(\.value.size).max() ?? 0)
      let table = survey.places.first { $0.value.size >= leastSize && $0.isKeyedByIDs }
      if let table { return keys(forTable: table) }
      // Without a telling name, the array that makes the fullest entries is taken.
      let guesses = arrays.compactMap { keys(for: $0, in: json) }
      func fullness(_ keys: JSON) -> Int { keys["fields"].members?.count ?? 0 }
      if let best = guesses.max(by: { fullness($0) < fullness($1) }) { return best }
    }
    guard json.members != nil else { return nil }
    return ["item": "", "fields": fields(of: [json], id: [], name: []).nonEmpty]
  }

  /// What the keys that were guessed have found, and what else there is.
  static func notes(on keys: JSON, for json: JSONSlice, count: Int) -> [String] {
    let isSingle = !keys["item"].isNull
    let items =
      JSONPointer(parsing: keys["items"].string ?? keys["items_by_id"].string ?? "") ?? .root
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
      notes.append(
        first.isContainer
          ? #"Nothing looks like a "title". The first item is \#(first.summary)."#
          : #"If each has an address of its own, set "each" to that, with {} for the item."#)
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
    // Within an object, an array of plain values is mostly an entry's tags or a series of numbers.
    let hasNames = array.hasUsualKey && sample.first?.scalar.string != nil
    guard isWholeReply || sample.first?.members != nil || hasNames || isEmptyList(array) else {
      return nil
    }
    let named =
      sample.first?.isContainer == false ? [.root] : FieldGuess(sample: sample).idCandidates
    let candidates =
      named.prefix(candidateLimit).map { [$0] } + TemplateGuess(sample: sample).idCandidates
    // A key of this name is an item's id even if nothing tells the items apart.
    let id =
      candidates.first { tellsApart(items, by: $0) }
      ?? candidates.first { $0 == [.id] && items.allSatisfy { text(at: .id, in: $0) != nil } }
    guard id != nil || sample.isEmpty else { return nil }
    let isNumber = sample.first.map { id?.first?.value(in: $0).scalar.string == nil } ?? true
    let keys: JSON = [
      "items": array.pointer.text.nonEmpty,
      "fields": fields(of: sample, id: id ?? [], name: isNumber ? [] : id ?? []).nonEmpty,
      "next": nextLink(in: json)?.text,
    ]
    return keys
  }

  private static func keys(forTable table: JSONSurvey.Place) -> JSON {
    let sample = table.value.members?.prefix(sampleSize).map(\.value) ?? []
    return ["items_by_id": table.pointer.text, "fields": fields(of: sample, id: [], name: [.id])]
  }

  /// `name` goes into a title, if one has to be made.
  private static func fields(of sample: [JSONSlice], id: [JSONPointer], name: [JSONPointer]) -> JSON
  {
    let known: JSON = ["id": id.isEmpty ? nil : TemplateGuess.text(of: id)]
    let fields = FieldGuess(sample: sample).fields(besides: known)
    let hasText = !fields["text"].isNull || !fields["html"].isNull
    let isKeyed = id.isEmpty && !name.isEmpty
    guard fields["title"].isNull, id != [.root], isKeyed || !hasText else { return fields }
    let used = (fields.members ?? []).compactMap {
      $0.value.string.flatMap(JSONPointer.init(parsing:))
    }
    let title = TemplateGuess(sample: sample).title(named: name, besides: used + [.id])
    return fields.merging(["title": title]).compacted
  }

  private static func isEmptyList(_ array: JSONSurvey.Place) -> Bool {
    array.value.child(at: "0") == nil && array.hasUsualKey
  }

  /// An API may well repeat an item.
  private static func tellsApart(_ items: some Sequence<JSONSlice>, by pointers: [JSONPointer])
    -> Bool
  {
    var seen: [[String]: Int] = [:]
    return items.allSatisfy { item in
      let id = pointers.compactMap { text(at: $0, in: item) }
      let checksum = item.checksum.value
      let earlier = seen.updateValue(checksum, forKey: id)
      return id.count == pointers.count
        && (earlier == nil || (earlier == checksum && pointers == [.id]))
    }
  }

  private static func text(at pointer: JSONPointer, in item: JSONSlice) -> String? {
    pointer.value(in: item).scalar.scalarText?.trimmed.nonEmpty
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
