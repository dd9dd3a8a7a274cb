import SyncCore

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

  /// With all but letters, digits and `-._~/@` percent-encoded, as a part of a URL or a URN.
  package var percentEncoded: String {
    var encoded: [UInt8] = []
    for byte in utf8 {
      if byte.isLetter || byte.isDigit || byte.isOne(of: "-._~/@") {
        encoded.append(byte)
      } else {
        encoded += byte.percentEscape.utf8
      }
    }
    return String(utf8: encoded)
  }
}

extension UInt8 {
  fileprivate var mayStartMarkupEscape: Bool {
    // In UTF-8, the first byte of U+F000 to U+FFFF.
    let lastLead: UInt8 = 0xEF
    return self < UInt8(ascii: " ") || self == lastLead || isOne(of: "&<>\"")
  }
}
