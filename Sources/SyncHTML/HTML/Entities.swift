import SyncCore

/// Character references, as in `&amp;` and `&#x27;`.
package enum Entities {
  struct Reference {
    let text: String
    /// In bytes, from the ampersand through any semicolon.
    let length: Int
  }

  /// Decodes once, and leaves alone whatever is not a reference, such as the ampersand of "R&D".
  package static func decoded(_ text: String) -> String {
    guard text.containsByte(where: { $0 == "&" }) else { return text }
    return String(utf8: decoded(ArraySlice(text.utf8), by: reference))
  }

  static func decoded(html: ArraySlice<UInt8>) -> [UInt8] { decoded(html, by: referenceInHTML) }

  /// The reference at the start of `bytes`, which begin with an ampersand.
  static func reference(at bytes: ArraySlice<UInt8>) -> Reference? {
    let name = name(at: bytes)
    guard bytes[name.endIndex...].first == UInt8(ascii: ";") else { return nil }
    let text =
      name.first == UInt8(ascii: "#")
      ? text(numbered: name) : EntityTable.text(named: String(utf8: name))
    return text.map { Reference(text: $0, length: name.count + "&;".utf8.count) }
  }

  /// HTML also allows some without their semicolon, as in `it&#39s` and `&copy 1999`. That of
  /// `?a=1&copy=2` is a parameter.
  static func referenceInHTML(at bytes: ArraySlice<UInt8>) -> Reference? {
    if let whole = reference(at: bytes) { return whole }
    let name = name(at: bytes)
    if name.first == UInt8(ascii: "#") {
      let isHexadecimal = name.dropFirst().first?.lowercased == UInt8(ascii: "x")
      let digits = name.dropFirst(isHexadecimal ? 2 : 1).prefix { byte in
        byte.isDigit || (isHexadecimal && byte.lowercased.isOne(of: "abcdef"))
      }
      let number = name[..<digits.endIndex]
      return text(numbered: number).map { Reference(text: $0, length: 1 + number.count) }
    }
    let word = String(utf8: name)
    guard bytes[name.endIndex...].first != UInt8(ascii: "="), EntityTable.oldNames.contains(word)
    else { return nil }
    return EntityTable.text(named: word).map { Reference(text: $0, length: 1 + name.count) }
  }

  private static func decoded(
    _ text: ArraySlice<UInt8>, by reference: (ArraySlice<UInt8>) -> Reference?
  ) -> [UInt8] {
    var output: [UInt8] = []
    output.reserveCapacity(text.count)
    var rest = text
    while let index = rest.firstIndex(of: UInt8(ascii: "&")) {
      output += rest[..<index]
      let reference = reference(rest[index...])
      output += (reference?.text ?? "&").utf8
      rest = rest[index...].dropFirst(reference?.length ?? 1)
    }
    output += rest
    return output
  }

  private static func name(at bytes: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    bytes.dropFirst().prefix(EntityTable.longestName).prefix {
      $0.isLetter || $0.isDigit || $0 == "#"
    }
  }

  /// For `#39` or `#x27`.
  private static func text(numbered name: ArraySlice<UInt8>) -> String? {
    let digits = String(utf8: name.dropFirst()).asciiLowercased
    let hexadecimal = digits.after(prefix: "x")
    guard let number = UInt32(hexadecimal ?? digits, radix: hexadecimal == nil ? 10 : 16) else {
      return nil
    }
    let isForbidden = number == 0 || number == 0xFFFE || number == 0xFFFF
    let scalar = isForbidden ? nil : Unicode.Scalar(number)
    return String(scalar.map(Windows1252.character) ?? .replacementCharacter)
  }
}
