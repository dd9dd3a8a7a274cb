import SyncCore

/// Character references, as in `&amp;` and `&#x27;`.
enum Entities {
  /// Decodes once, and leaves alone whatever is not a reference, such as the ampersand of "R&D".
  static func decoded(_ text: String) -> String {
    guard text.utf8.contains(UInt8(ascii: "&")) else { return text }
    var output: [UInt8] = []
    var rest = Array(text.utf8)[...]
    while let byte = rest.first {
      let reference = byte == "&" ? reference(at: rest) : nil
      if let reference {
        UTF8.encode(reference.scalar) { output.append($0) }
      } else {
        output.append(byte)
      }
      rest = rest.dropFirst(reference?.length ?? 1)
    }
    return String(utf8: output)
  }

  /// The reference at the start of `bytes`, which begin with an ampersand.
  static func reference(at bytes: ArraySlice<UInt8>) -> (scalar: Unicode.Scalar, length: Int)? {
    let name = bytes.dropFirst().prefix(12).prefix { $0.isLetter || $0.isDigit || $0 == "#" }
    guard bytes.dropFirst(name.count + 1).first == UInt8(ascii: ";") else { return nil }
    let text = String(utf8: name)
    let scalar = text.after(prefix: "#").map(scalar(numbered:)) ?? MarkupParser.entity(named: text)
    return scalar.map { ($0, name.count + 2) }
  }

  private static func scalar(numbered digits: String) -> Unicode.Scalar? {
    let hexadecimal = digits.lowercased().after(prefix: "x")
    guard let number = UInt32(hexadecimal ?? digits, radix: hexadecimal == nil ? 10 : 16) else {
      return nil
    }
    // As in browsers, these numbers mean the characters of Windows-1252.
    if 128..<160 ~= number {
      return String(utf8: Charset.utf8(from: [UInt8(number)])).unicodeScalars.first
    }
    return number == 0 || number == 0xFFFE || number == 0xFFFF
      ? "\u{FFFD}" : Unicode.Scalar(number) ?? "\u{FFFD}"
  }
}
