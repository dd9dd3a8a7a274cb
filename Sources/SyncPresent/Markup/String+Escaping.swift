import SyncCore

extension String {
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
