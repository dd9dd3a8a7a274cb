import SyncCore

/// Character references, as in `&amp;` and `&#x27;`.
enum Entities {
  struct Reference {
    let scalar: Unicode.Scalar
    /// In bytes, from the ampersand through the semicolon.
    let length: Int
  }

  private static let longestName = 12
  private static let replacementCharacter: Unicode.Scalar = "\u{FFFD}"
  /// As in browsers, these numbers mean the characters of Windows-1252.
  private static let windows1252Numbers: Range<UInt32> = 128..<160

  /// Decodes once, and leaves alone whatever is not a reference, such as the ampersand of "R&D".
  static func decoded(_ text: String) -> String {
    guard text.utf8.contains(UInt8(ascii: "&")) else { return text }
    var output: [UInt8] = []
    var rest = ArraySlice(text.utf8)
    while let byte = rest.first {
      if byte == "&", let reference = reference(at: rest) {
        UTF8.encode(reference.scalar) { output.append($0) }
        rest = rest.dropFirst(reference.length)
      } else {
        output.append(byte)
        rest = rest.dropFirst()
      }
    }
    return String(utf8: output)
  }

  /// The reference at the start of `bytes`, which begin with an ampersand.
  static func reference(at bytes: ArraySlice<UInt8>) -> Reference? {
    let afterAmpersand = bytes.dropFirst()
    let name = afterAmpersand.prefix(longestName).prefix { $0.isLetter || $0.isDigit || $0 == "#" }
    let afterName = afterAmpersand.dropFirst(name.count)
    guard afterName.first == UInt8(ascii: ";") else { return nil }
    guard let scalar = scalar(named: String(utf8: name)) else { return nil }
    return Reference(scalar: scalar, length: name.count + "&;".utf8.count)
  }

  private static func scalar(named name: String) -> Unicode.Scalar? {
    guard let digits = name.after(prefix: "#") else { return HTML4.entity(named: name) }
    return number(from: digits).flatMap(scalar(numbered:))
  }

  private static func number(from digits: String) -> UInt32? {
    if let hexadecimal = digits.lowercased().after(prefix: "x") {
      return UInt32(hexadecimal, radix: 16)
    }
    return UInt32(digits, radix: 10)
  }

  private static func scalar(numbered number: UInt32) -> Unicode.Scalar? {
    if windows1252Numbers.contains(number) {
      let character = String(utf8: Charset.utf8(from: [UInt8(number)]))
      return character.unicodeScalars.first
    }
    let isForbidden = number == 0 || number == 0xFFFE || number == 0xFFFF
    guard !isForbidden, let scalar = Unicode.Scalar(number) else { return replacementCharacter }
    return scalar
  }
}
