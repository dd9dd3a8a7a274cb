import SyncCore

/// A path into a JSON value (RFC 6901).
struct JSONPointer: Sendable, Hashable {
  static let root = JSONPointer(steps: [])
  static let id = JSONPointer(steps: ["id"])

  let steps: [String]

  var text: String {
    steps.map { "/" + $0.replacing("~", with: "~0").replacing("/", with: "~1") }.joined()
  }

  /// For a message.
  var place: String { steps.isEmpty ? "the root" : text.quoted }

  func appending(_ step: String) -> JSONPointer { JSONPointer(steps: steps + [step]) }

  /// What the pointer names; nil if that is not there, not even as `null`.
  func find(in json: JSONSlice) -> JSONSlice? {
    steps.reduce(json) { $0?.child(at: $1) }
  }

  /// What the pointer names, or `null`.
  func value(in json: JSONSlice) -> JSONSlice { find(in: json) ?? .null }

  func value(in json: JSON) -> JSON {
    steps.reduce(json) { json, step in
      guard let elements = json.array else { return json[step] }
      return Self.index(step, in: elements).map { elements[$0] } ?? .null
    }
  }

  /// `json` with a value at this place, and with any objects that are missing on the way. Nil if
  /// the way leads through something else, or past the end of an array.
  func setting(_ value: JSON, in json: JSON) -> JSON? {
    guard let step = steps.first else { return value }
    let rest = JSONPointer(steps: Array(steps.dropFirst()))
    if var elements = json.array {
      guard let index = Self.index(step, in: elements),
        let element = rest.setting(value, in: elements[index])
      else { return nil }
      elements[index] = element
      return .array(elements)
    }
    guard json.isNull || json.members != nil, let member = rest.setting(value, in: json[step])
    else { return nil }
    return json.merging([step: member])
  }

  private static func index(_ step: String, in elements: [JSON]) -> Int? {
    Int(step).flatMap { elements.indices.contains($0) ? $0 : nil }
  }
}

extension JSONPointer {
  /// Nil unless the text is empty or starts with a slash. A lone slash is taken for the root, which
  /// is what people mean by it, and not for the member with an empty name.
  init?(parsing text: String) {
    if text.isEmpty || text == "/" {
      self = .root
      return
    }
    guard text.hasPrefix("/") else { return nil }
    let escapedSteps = text.parts("/").dropFirst()
    steps = escapedSteps.map { $0.replacing("~1", with: "/").replacing("~0", with: "~") }
  }
}

extension JSONSlice {
  /// A member by its key, or an element by its index.
  func child(at step: String) -> JSONSlice? {
    guard let elements else { return member(named: step) }
    guard let index = Int(step), index >= 0 else { return nil }
    return elements.dropFirst(index).first { _ in true }
  }
}

extension ConfigValue {
  func pointer() throws -> JSONPointer? {
    guard let text = try string() else { return nil }
    if let pointer = JSONPointer(parsing: text) { return pointer }
    // The likely mistake is a path such as `$.data[0].items[*]`.
    let steps = text.split { ".[]".contains($0) }.filter { $0 != "$" && $0 != "*" }
    let guess = "/" + steps.joined(separator: "/")
    throw mistake("expected a JSON Pointer; did you mean \(guess.quoted)?")
  }
}
