import SyncCore

/// A path into a JSON value (RFC 6901).
struct JSONPointer: Sendable {
  static let root = JSONPointer(steps: [])
  let steps: [String]

  var text: String { steps.map { "/" + $0 }.joined() }

  /// What the pointer names, or `null`.
  func value(in json: JSON) -> JSON {
    steps.reduce(json) { json, step in
      guard let elements = json.array else { return json[step] }
      return Int(step).flatMap { elements.indices ~= $0 ? elements[$0] : nil } ?? .null
    }
  }

  /// `json` without the member that the pointer names. Arrays stay whole.
  func removed(from json: JSON) -> JSON {
    guard let step = steps.first, let members = json.members else { return json }
    let rest = JSONPointer(steps: Array(steps.dropFirst()))
    return .object(
      members.compactMap { member in
        guard member.key == step else { return member }
        let remainder = rest.removed(from: member.value)
        return rest.steps.isEmpty || remainder.members?.isEmpty == true
          ? nil : JSON.Member(step, remainder)
      })
  }
}

extension ConfigValue {
  func pointer() throws -> JSONPointer? {
    guard let text = try string() else { return nil }
    guard text.isEmpty || text.hasPrefix("/") else {
      let guess = "/" + text.parts(".").filter { !$0.isEmpty && $0 != "$" }.joined(separator: "/")
      throw mistake("expected a JSON Pointer; did you mean \(guess.quoted)?")
    }
    let steps = text == "/" ? [] : text.parts("/").dropFirst()
    return JSONPointer(
      steps: steps.map { $0.replacing("~1", with: "/").replacing("~0", with: "~") })
  }
}
