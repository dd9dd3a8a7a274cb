extension String {
  /// Without the characters that can drive a terminal or reorder a line. Line feeds stay.
  package var printable: String {
    guard utf8.contains(where: { $0 < 32 || $0 == 127 || $0 == 0xC2 || $0 == 0xE2 }) else {
      return self
    }
    var result = UnicodeScalarView()
    for scalar in unicodeScalars {
      switch scalar.value {
      case 10: result.append(scalar)
      case 9, 0x2028, 0x2029: result.append(" ")
      case 0..<32, 127..<160, 0x202A...0x202E, 0x2066...0x2069: break
      default: result.append(scalar)
      }
    }
    return String(result)
  }

  /// Printable and on one line, so that remote text cannot forge a line of a log or a table.
  package var printableLine: String {
    let text = printable
    return text.utf8.contains(10) ? text.parts("\n").joined(separator: " ") : text
  }

  package func shortened(to limit: Int) -> String {
    unicodeScalars.count <= limit
      ? self : String(UnicodeScalarView(unicodeScalars.prefix(limit))) + "…"
  }

  /// In quotes and of bounded length, for a message.
  package var quoted: String { "\"\(shortened(to: 80).printableLine)\"" }
}
