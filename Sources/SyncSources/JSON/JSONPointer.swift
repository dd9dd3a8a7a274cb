import SyncCore

/// A path into a JSON value (RFC 6901).
struct JSONPointer: Sendable {
  static let root = JSONPointer(steps: [])

  let steps: [String]

  var text: String { steps.map { "/" + $0 }.joined() }

  /// What the pointer names, or `null`.
  func value(in json: JSON) -> JSON {
    var value = json
    for step in steps {
      value = Self.child(of: value, at: step)
    }
    return value
  }

  /// `json` without the member that the pointer names. Arrays stay whole.
  func removed(from json: JSON) -> JSON {
    guard let step = steps.first, let members = json.members else { return json }
    let rest = JSONPointer(steps: Array(steps.dropFirst()))
    var kept: [JSON.Member] = []
    for member in members {
      if member.key != step {
        kept.append(member)
      } else if !rest.steps.isEmpty {
        let remainder = rest.removed(from: member.value)
        let isEmptyObject = remainder.members?.isEmpty == true
        if !isEmptyObject { kept.append(JSON.Member(step, remainder)) }
      }
    }
    return .object(kept)
  }

  private static func child(of json: JSON, at step: String) -> JSON {
    guard let elements = json.array else { return json[step] }
    guard let index = Int(step), elements.indices.contains(index) else { return .null }
    return elements[index]
  }
}

extension JSONPointer {
  /// Nil unless the text is empty or starts with a slash. A lone slash is taken for the root.
  fileprivate init?(parsing text: String) {
    if text.isEmpty || text == "/" {
      self = .root
      return
    }
    guard text.hasPrefix("/") else { return nil }
    let escapedSteps = text.parts("/").dropFirst()
    steps = escapedSteps.map { $0.replacing("~1", with: "/").replacing("~0", with: "~") }
  }
}

extension ConfigValue {
  func pointer() throws -> JSONPointer? {
    guard let text = try string() else { return nil }
    if let pointer = JSONPointer(parsing: text) { return pointer }
    // The likely mistake is a path such as `$.data.items`.
    let steps = text.parts(".").filter { !$0.isEmpty && $0 != "$" }
    let guess = "/" + steps.joined(separator: "/")
    throw mistake("expected a JSON Pointer; did you mean \(guess.quoted)?")
  }
}
