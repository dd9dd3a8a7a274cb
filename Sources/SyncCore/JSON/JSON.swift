import FoundationEssentials

/// A JSON value of unknown shape.
///
/// `JSONDecoder` cannot serve here: it rounds large ids, forgets the order of keys, and refuses a whole document
/// for one lone surrogate.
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

  package var isNull: Bool { if case .null = self { true } else { false } }
  package var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
  package var string: String? { if case .string(let value) = self { value } else { nil } }
  package var array: [JSON]? { if case .array(let value) = self { value } else { nil } }
  package var members: [Member]? { if case .object(let value) = self { value } else { nil } }

  /// A string, or a number as it was written.
  package var scalarText: String? { if case .number(let text) = self { text } else { string } }

  /// A whole number, also from `3.0` or `"3"`: APIs quote the counts that may exceed 53 bits.
  package var int: Int? {
    scalarText.flatMap { Int($0) ?? Double($0).flatMap { Int(exactly: $0) } }
  }

  /// This object without its `null` members.
  package var compacted: JSON { members.map { .object($0.filter { !$0.value.isNull }) } ?? self }

  /// This object with the members of `other` set in it.
  package func merging(_ other: JSON) -> JSON {
    let added = other.members ?? []
    return .object((members ?? []).filter { old in !added.contains { $0.key == old.key } } + added)
  }
}

extension JSON: ExpressibleByDictionaryLiteral {
  package init(dictionaryLiteral elements: (String, any JSONConvertible)...) {
    self = .object(elements.map { Member($0, $1.json) })
  }
}

package protocol JSONConvertible {
  var json: JSON { get }
}

extension JSON: JSONConvertible {
  package var json: JSON { self }
}

extension Bool: JSONConvertible {
  package var json: JSON { .bool(self) }
}

extension Int: JSONConvertible {
  package var json: JSON { .number(String(self)) }
}

extension Double: JSONConvertible {
  package var json: JSON { isFinite ? .number(String(self)) : .null }
}

extension String: JSONConvertible {
  package var json: JSON { .string(self) }
}

extension Date: JSONConvertible {
  package var json: JSON { unixSeconds.json }
}

extension Optional: JSONConvertible where Wrapped: JSONConvertible {
  package var json: JSON { self?.json ?? .null }
}

extension Array: JSONConvertible where Element: JSONConvertible {
  package var json: JSON { .array(map(\.json)) }
}
