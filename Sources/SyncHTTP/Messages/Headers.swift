import SyncCore

/// Header fields in their order. Names compare without case.
///
/// A value holds one Unicode scalar for each byte on the wire, so that any validator goes back
/// exactly as it came.
package struct Headers: Sendable, Equatable {
  /// None holds a control character, so no text can end a line and add a field.
  package private(set) var fields: [Field]

  package init(_ fields: [Field] = []) {
    self.fields = fields.map(\.sanitized)
  }

  init(sanitized fields: [Field]) {
    self.fields = fields
  }

  /// Reads what `lines` wrote.
  package init(lines: String) {
    self.init()
    for line in lines.parts("\n") {
      let (name, value) = line.cut(at: ":")
      if let value { append(name, value) }
    }
  }

  package var lines: String { fields.map { "\($0.name):\($0.value)" }.joined(separator: "\n") }

  package mutating func append(_ name: String, _ value: String) {
    fields.append(Field(name, value).sanitized)
  }

  package mutating func append(_ other: Headers) {
    fields = fields.isEmpty ? other.fields : fields + other.fields
  }

  package func filter(_ isIncluded: (Field) -> Bool) -> Headers {
    Headers(fields.filter(isIncluded))
  }

  /// The field's value, with repeated lines joined by commas.
  package subscript(name: String) -> String? {
    get {
      var joined: String?
      for field in fields where field.name.equalsIgnoringCase(name) {
        joined = joined.map { "\($0), \(field.value)" } ?? field.value
      }
      return joined
    }
    set {
      fields.removeAll { $0.name.equalsIgnoringCase(name) }
      if let newValue { append(name, newValue) }
    }
  }

  /// The members of a comma-separated field. A comma inside quotes separates nothing.
  package func list(_ name: String) -> [String] {
    guard let value = self[name] else { return [] }
    var isQuoted = false
    var isEscaped = false
    let members = value.utf8.split { byte in
      if isEscaped {
        isEscaped = false
      } else if byte == "\\" {
        isEscaped = isQuoted
      } else if byte == "\"" {
        isQuoted.toggle()
      }
      return byte == "," && !isQuoted
    }
    return members.compactMap { String(Substring($0)).trimmed.nonEmpty }
  }
}
