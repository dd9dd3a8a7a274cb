import CSyncCurl
import SyncCore

/// libcurl's percent-encoding. FoundationEssentials has none for a bare string.
enum PercentEncoding {
  /// Letters, digits and `-._~` stay as they are, even if they are chosen.
  static func encode(_ text: String, where isChosen: (Unicode.Scalar) -> Bool) -> String {
    var encoded = ""
    for scalar in text.unicodeScalars {
      encoded += isChosen(scalar) ? encode(scalar) : String(scalar)
    }
    return encoded
  }

  static func decode(_ text: String) -> String {
    guard let decoded = curl_easy_unescape(nil, text, 0, nil) else { return text }
    defer { curl_free(decoded) }
    return String(cString: decoded)
  }

  private static func encode(_ scalar: Unicode.Scalar) -> String {
    // libcurl fails only for lack of memory.
    guard let encoded = curl_easy_escape(nil, String(scalar), Int32(scalar.utf8.count)) else {
      return ""
    }
    defer { curl_free(encoded) }
    return String(cString: encoded)
  }
}

extension WebURL {
  /// Percent-encodes all but the characters that are safe anywhere in a path segment or a
  /// parameter. Stored keys depend on the comma being one of them.
  package static func escape(_ text: String) -> String {
    let isPlain = !text.containsByte { !$0.isLetter && !$0.isDigit && !$0.isOne(of: "-._~,") }
    return isPlain ? text : PercentEncoding.encode(text) { $0 != "," }
  }

  package static func unescape(_ text: String) -> String {
    text.utf8.contains(UInt8(ascii: "%")) ? PercentEncoding.decode(text) : text
  }
}
