import SyncCore
import SyncHTTP

extension WebURL {
  /// An absolute link from content as it is written, if it is an http or https URL.
  static func link(_ text: String) -> String? {
    let text = text.trimmed
    guard let url = WebURL(text) else { return nil }
    let hasPlainScheme = text.hasPrefix(url.isSecure ? "https://" : "http://")
    let hasBlankOrControl = text.containsByte { $0 <= UInt8(ascii: " ") }
    return hasPlainScheme && !hasBlankOrControl ? text : url.text
  }

  /// A link from content that may be relative to this URL.
  func link(_ reference: String) -> String? {
    Self.link(reference) ?? resolving(reference)?.text
  }
}
