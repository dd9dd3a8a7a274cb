import SyncCore

/// What a JSON value holds, for someone who has yet to find the way through it.
struct JSONSurvey {
  struct Place {
    let pointer: JSONPointer
    let value: JSONSlice
    /// It is within the only element of an array.
    var isInArray = false

    /// For an array of items.
    var hasUsualKey: Bool { pointer.steps.last.map(JSONSurvey.usualArrayKeys.contains) ?? true }
  }

  private static let depthLimit = 8
  private static let placeLimit = 2000
  private static let usualArrayKeys: Set = [
    "items", "data", "result", "results", "entries", "nodes", "edges", "children", "hits",
    "records", "value",
    "posts", "articles", "stories",
  ]

  /// The value itself and what it holds, the outermost first. Arrays count as a whole, unless they
  /// only wrap one element.
  let places: [Place]

  init(_ json: JSONSlice) {
    var places = [Place(pointer: .root, value: json)]
    var index = 0
    while index < places.count, places[index].pointer.steps.count < Self.depthLimit {
      places += Self.children(of: places[index], limit: Self.placeLimit - places.count)
      index += 1
    }
    self.places = places
  }

  /// The likeliest to hold the items first.
  var arrays: [Place] {
    let ranked = places.filter { $0.value.elements != nil }.map { ($0, Self.rank(ofArray: $0)) }
    return ranked.sorted { $1.1.lexicographicallyPrecedes($0.1) }.map(\.0)
  }

  private static func rank(ofArray array: Place) -> [Int] {
    let holdsObjects = array.value.child(at: "0")?.members != nil
    let merits = [holdsObjects, array.hasUsualKey, !array.isInArray]
    return merits.map { $0 ? 1 : 0 } + [array.value.size]
  }

  private static func children(of place: Place, limit: Int) -> [Place] {
    guard limit > 0 else { return [] }
    if place.value.members != nil {
      return place.value.firstMembers(limit).map { key, value in
        Place(pointer: place.pointer.appending(key), value: value, isInArray: place.isInArray)
      }
    }
    guard let only = place.value.child(at: "0"), place.value.child(at: "1") == nil else {
      return []
    }
    return [Place(pointer: place.pointer.appending("0"), value: only, isInArray: true)]
  }
}

extension JSONSlice {
  private static let keyLimit = 200
  private static let shownKeyLimit = 12
  /// In bytes. A longer key is data, and would be repeated in the pointer to all that it holds.
  private static let longestKey = 100

  var isContainer: Bool { members != nil || elements != nil }

  /// The first ones of an object.
  var keys: [String] { firstMembers(Self.keyLimit).map(\.key) }

  fileprivate func firstMembers(_ count: Int) -> [(key: String, value: JSONSlice)] {
    members?.prefix(count).filter { $0.key.utf8.count <= Self.longestKey } ?? []
  }

  /// As in `an object with the keys id, name`.
  var summary: String {
    if let elements { return "an array of \(elements.count { _ in true })" }
    guard members != nil else { return scalarSummary }
    let keys = keys
    guard !keys.isEmpty else { return "an object" }
    var shown = Array(keys.prefix(Self.shownKeyLimit))
    if shown.count < keys.count { shown.append("…") }
    return "an object with the \(keys.count == 1 ? "key" : "keys") \(shown.joined(separator: ", "))"
  }

  private var scalarSummary: String {
    switch scalar {
    case .string: "a string"
    case .number: "a number"
    default: scalar.text
    }
  }
}
