extension String {
  /// As text, or as an attribute's value in double quotes, in HTML and in XML. The characters that
  /// XML cannot hold in any form are left out.
  package var escapedForMarkup: String {
    guard containsByte(where: \.mayStartMarkupEscape) else { return self }
    var escaped = ""
    for scalar in unicodeScalars {
      switch scalar {
      case "&": escaped += "&amp;"
      case "<": escaped += "&lt;"
      case ">": escaped += "&gt;"
      case "\"": escaped += "&quot;"
      case "\t", "\n", "\r": escaped.unicodeScalars.append(scalar)
      case "\u{0}"..."\u{1F}", "\u{FFFE}", "\u{FFFF}": continue
      default: escaped.unicodeScalars.append(scalar)
      }
    }
    return escaped
  }
}

extension UInt8 {
  fileprivate var mayStartMarkupEscape: Bool {
    // In UTF-8, the first byte of U+F000 to U+FFFF.
    let lastLead: UInt8 = 0xEF
    return self < UInt8(ascii: " ") || self == lastLead || isOne(of: "&<>\"")
  }
}
