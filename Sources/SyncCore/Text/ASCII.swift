// Protocols and file formats are defined on bytes, so these let a byte be read as a character.

extension UInt8 {
  @inlinable package var isDigit: Bool { isBetween("0", and: "9") }
  @inlinable package var isLetter: Bool { isBetween("a", and: "z") || isBetween("A", and: "Z") }
  @inlinable package var isVisibleASCII: Bool { isBetween("!", and: "~") }
  @inlinable package var isQuote: Bool { self == "\"" || self == "'" }

  /// A space, a tab, a line feed, a vertical tab, a form feed or a carriage return.
  @inlinable package var isBlank: Bool { self == UInt8(ascii: " ") || isBetween("\t", and: "\r") }

  @inlinable package var lowercased: UInt8 {
    let lowercaseBit: UInt8 = 0x20
    return isBetween("A", and: "Z") ? self | lowercaseBit : self
  }

  /// As in `%2F`.
  package var percentEscape: String {
    (self < 16 ? "%0" : "%") + String(self, radix: 16, uppercase: true)
  }

  @inlinable package func isOne(of characters: StaticString) -> Bool {
    characters.withUTF8Buffer { $0.contains(self) }
  }

  @inlinable func isBetween(_ first: Unicode.Scalar, and last: Unicode.Scalar) -> Bool {
    UInt32(self) >= first.value && UInt32(self) <= last.value
  }

  @inlinable @_disfavoredOverload
  package static func == (byte: UInt8, scalar: Unicode.Scalar) -> Bool {
    UInt32(byte) == scalar.value
  }

  @inlinable @_disfavoredOverload
  package static func != (byte: UInt8, scalar: Unicode.Scalar) -> Bool {
    UInt32(byte) != scalar.value
  }

  @inlinable package static func ~= (scalar: Unicode.Scalar, byte: UInt8) -> Bool {
    UInt32(byte) == scalar.value
  }
}

extension UInt8 {
  /// In UTF-8, the first byte of U+0080 to U+00BF: the controls above ASCII, the no-break space and
  /// some signs. The second byte is the character's number.
  @inlinable package static var latin1Lead: UInt8 { 0xC2 }

  /// In UTF-8, the first byte of U+2000 to U+2FFF, which hold the separators and direction marks.
  static let punctuationLead: UInt8 = 0xE2

  var isASCIIControl: Bool {
    let delete: UInt8 = 0x7F
    return self < UInt8(ascii: " ") || self == delete
  }
}

extension [UInt8] {
  /// The character that tells a document's format. Blanks, a byte order mark and the zero bytes of
  /// UTF-16 may come before it.
  package var firstVisibleASCII: UInt8? { first(where: \.isVisibleASCII) }
}
