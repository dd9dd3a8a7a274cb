import SyncCore

/// Header fields in their order. Names compare without case.
///
/// A value holds one Unicode scalar for each byte on the wire, so that any validator goes back exactly as it came.
package struct Headers: Sendable, Equatable {
  package struct Field: Sendable, Equatable {
    package let name: String
    package let value: String

    package init(_ name: String, _ value: String) { (self.name, self.value) = (name, value) }

    /// A field that a user typed. A line break in it could inject another header.
    package init(validating name: String, _ text: String) throws(Failure) {
      guard !name.isEmpty, name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || $0.isOne(of: "!#$%&'*+-.^_`|~") })
      else { throw Failure(.usage, "a header's name may hold only letters, digits and signs such as -") }
      let text = text.trimmed
      guard !text.utf8.contains(where: { ($0 < 32 && $0 != 9) || $0 == 127 }) else {
        throw Failure(.usage, "the value of the header \(name) holds a line break or another control character")
      }
      self.init(name, String(wire: Array(text.utf8)))
    }
  }

  package var fields: [Field]

  package init(_ fields: [Field] = []) { self.fields = fields }

  /// Reads what `lines` wrote.
  package init(lines: String) {
    fields = lines.parts("\n").compactMap { line in
      let (name, value) = line.cut(at: ":")
      return value.map { Field(name, $0) }
    }
  }

  package var lines: String { fields.map { "\($0.name):\($0.value)" }.joined(separator: "\n") }

  /// The field's value, with repeated lines joined by commas.
  package subscript(name: String) -> String? {
    get {
      var joined: String?
      for index in fields.indices where fields[index].name.equalsIgnoringCase(name) {
        joined = joined.map { "\($0), \(fields[index].value)" } ?? fields[index].value
      }
      return joined
    }
    set {
      fields.removeAll { $0.name.equalsIgnoringCase(name) }
      if let newValue { fields.append(Field(name, newValue)) }
    }
  }

  /// The members of a comma-separated field. A comma inside quotes separates nothing.
  package func list(_ name: String) -> [String] {
    guard let value = self[name] else { return [] }
    guard value.containsByte(where: { $0 == "," }) else { return value.trimmed.nonEmpty.map { [$0] } ?? [] }
    var (isQuoted, isEscaped) = (false, false)
    let members = value.utf8.split { byte in
      defer { isEscaped = isQuoted && !isEscaped && byte == "\\" }
      if byte == "\"", !isEscaped { isQuoted.toggle() }
      return byte == "," && !isQuoted
    }
    return members.compactMap { String(Substring($0)).trimmed.nonEmpty }
  }
}

extension String {
  package init(wire bytes: some Collection<UInt8>) {
    self =
      bytes.allSatisfy { $0 < 128 } ? String(utf8: bytes) : String(UnicodeScalarView(bytes.map(Unicode.Scalar.init)))
  }

  package var wireBytes: [UInt8] { unicodeScalars.map { UInt8(truncatingIfNeeded: $0.value) } }
}
