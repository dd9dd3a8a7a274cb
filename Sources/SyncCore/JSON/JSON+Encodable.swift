extension JSON: Encodable {
  private struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }

  package func encode(to encoder: any Encoder) throws {
    if case .object(let members) = self {
      var container = encoder.container(keyedBy: Key.self)
      for member in members {
        try container.encode(member.value, forKey: Key(stringValue: member.key))
      }
      return
    }
    var container = encoder.singleValueContainer()
    switch self {
    case .null, .object: try container.encodeNil()
    case .bool(let value): try container.encode(value)
    case .string(let text): try container.encode(text)
    case .array(let elements): try container.encode(elements)
    case .number(let text): try Self.encode(number: text, to: &container)
    }
  }

  /// One that no type can hold stays text.
  private static func encode(
    number text: String, to container: inout any SingleValueEncodingContainer
  ) throws {
    if let whole = Int64(text) {
      try container.encode(whole)
    } else if let large = UInt64(text) {
      try container.encode(large)
    } else if let fraction = Double(text), fraction.isFinite {
      try container.encode(fraction)
    } else {
      try container.encode(text)
    }
  }
}
