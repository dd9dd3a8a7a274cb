import SyncCore

extension WebURL {
  /// An absolute link from content as it is written, if it is an http or https URL.
  package static func link(_ text: String) -> String? {
    let text = text.trimmed
    if PlainURL.isValid(link: text) { return text }
    guard let url = WebURL(text) else { return nil }
    let hasPlainScheme = text.hasPrefix(url.isSecure ? "https://" : "http://")
    let hasBlankOrControl = text.containsByte { $0 <= UInt8(ascii: " ") }
    return hasPlainScheme && !hasBlankOrControl ? text : url.text
  }

  /// A link from content that may be relative to this URL. Nil if it would repeat a very long one.
  package func link(_ reference: String) -> String? {
    if let absolute = Self.link(reference) { return absolute }
    if reference.trimmed.hasPrefix("/") {
      return URLParser.resolve(reference, against: text(login: login, path: "/", query: []))
    }
    return text.utf8.count <= String.longestRepeatedBase ? resolving(reference)?.text : nil
  }
}
