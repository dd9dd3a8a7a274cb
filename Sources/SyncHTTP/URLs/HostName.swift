import CSyncIDN
import SyncCore

enum HostName {
  /// The ASCII form of an international name, as a resolver or a proxy would make it. Full-width
  /// digits become an IP address that way. Nil if it has none.
  static func ascii(_ name: String) -> String? {
    // The second set of rules is the older one, which also allows emoji.
    for rules in [IDN2_NONTRANSITIONAL, IDN2_TRANSITIONAL] {
      var output: UnsafeMutablePointer<CChar>?
      let flags = Int32(IDN2_NFC_INPUT.rawValue | rules.rawValue)
      guard idn2_to_ascii_8z(name, &output, flags) == IDN2_OK.rawValue, let output else { continue }
      defer { idn2_free(output) }
      let ascii = String(cString: output)
      // Some signs turn into a slash or a colon, which would end the host early.
      let isName = ascii.utf8.allSatisfy { $0.isLetter || $0.isDigit || $0.isOne(of: ".-_") }
      return isName ? ascii.nonEmpty : nil
    }
    return nil
  }
}
