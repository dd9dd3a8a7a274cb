/// A JSON value of unknown shape.
///
/// `JSONDecoder` cannot serve here: it rounds large ids, forgets the order of keys, and refuses a
/// whole document for one lone surrogate.
package enum JSON: Sendable, Equatable {
  package struct Member: Sendable, Equatable {
    package var key: String
    package var value: JSON

    package init(_ key: String, _ value: JSON) {
      self.key = key
      self.value = value
    }
  }

  case null
  case bool(Bool)
  /// A number as it was written.
  case number(String)
  case string(String)
  case array([JSON])
  case object([Member])

  /// The member of that name, or `null`.
  package subscript(key: String) -> JSON {
    guard case .object(let members) = self else { return .null }
    return members.last { $0.key == key }?.value ?? .null
  }

  package var isNull: Bool {
    guard case .null = self else { return false }
    return true
  }

  package var bool: Bool? {
    guard case .bool(let value) = self else { return nil }
    return value
  }

  package var string: String? {
    guard case .string(let text) = self else { return nil }
    return text
  }

  package var array: [JSON]? {
    guard case .array(let elements) = self else { return nil }
    return elements
  }

  package var members: [Member]? {
    guard case .object(let members) = self else { return nil }
    return members
  }

  /// A string, or a number as it was written.
  package var scalarText: String? {
    switch self {
    case .number(let text), .string(let text): text
    default: nil
    }
  }

  /// A whole number, also from `3.0` or `"3"`: APIs quote the counts that may exceed 53 bits.
  package var int: Int? {
    guard let text = scalarText else { return nil }
    if let whole = Int(text) { return whole }
    guard let number = Double(text) else { return nil }
    return Int(exactly: number)
  }

  /// The nearest whole number, also from `8.7` or `"8.7"`.
  package var rounded: Int? {
    scalarText.flatMap(Double.init).flatMap { Int(exactly: $0.rounded()) }
  }

  /// This object without its `null` members.
  package var compacted: JSON {
    guard let members else { return self }
    return .object(members.filter { !$0.value.isNull })
  }

  /// This object with the members of `other` set in it.
  package func merging(_ other: JSON) -> JSON {
    let added = other.members ?? []
    var kept = members ?? []
    kept.removeAll { old in added.contains { $0.key == old.key } }
    return .object(kept + added)
  }
}

extension [JSON.Member] {
  /// Adds a member, if there is a value.
  package mutating func add(_ key: String, _ value: JSON?) {
    if let value { append(JSON.Member(key, value)) }
  }
}
