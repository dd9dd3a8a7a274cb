import SyncCore

extension Headers {
  package struct Field: Sendable, Equatable {
    package let name: String
    package let value: String

    package init(_ name: String, _ value: String) {
      self.name = name
      self.value = value
    }

    /// A field that a user typed. A line break in it could inject another header.
    package init(validating name: String, _ text: String) throws(Failure) {
      guard !name.isEmpty, name.utf8.allSatisfy(Self.isAllowedInName) else {
        throw Failure(.usage, "a header's name may hold only letters, digits and signs such as -")
      }
      let value = text.trimmed.utf8
      guard value.allSatisfy(Self.isAllowedInValue) else {
        let problem = "holds a line break or another control character"
        throw Failure(.usage, "the value of the header \(name) \(problem)")
      }
      self.init(name, String(wire: value))
    }

    var sanitized: Field { Field(Self.sanitize(name), Self.sanitize(value)) }

    /// With blanks for control characters, as RFC 9110 section 5.5 asks.
    static func sanitizedText(_ bytes: some Collection<UInt8>) -> String {
      if !bytes.contains(where: needsCare) { return String(utf8: bytes) }
      return String(wire: bytes.map { max($0, UInt8(ascii: " ")) })
    }

    private static func sanitize(_ text: String) -> String {
      text.containsByte(where: needsCare) ? sanitizedText(text.wireBytes) : text
    }

    private static func needsCare(_ byte: UInt8) -> Bool {
      byte < UInt8(ascii: " ") || !Unicode.ASCII.isASCII(byte)
    }

    private static func isAllowedInName(_ byte: UInt8) -> Bool {
      byte.isLetter || byte.isDigit || byte.isOne(of: "!#$%&'*+-.^_`|~")
    }

    private static func isAllowedInValue(_ byte: UInt8) -> Bool {
      let isControl = byte < UInt8(ascii: " ") || byte == "\u{7F}"
      return !isControl || byte == "\t"
    }
  }
}
