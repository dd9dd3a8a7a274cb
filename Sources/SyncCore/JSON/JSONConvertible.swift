import FoundationEssentials

extension JSON: ExpressibleByDictionaryLiteral {
  package init(dictionaryLiteral elements: (String, any JSONConvertible)...) {
    self = .object(elements.map { key, value in Member(key, value.json) })
  }
}

/// A value that can stand in a JSON literal.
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
