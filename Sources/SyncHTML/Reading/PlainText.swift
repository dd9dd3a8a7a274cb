import SyncCore

/// Text to read, out of markup and out of what passes for text in a feed.
package enum PlainText {
  /// Nil if nothing is left to read.
  package static func from(html: String) -> String? { HTMLContent(html).text }

  /// As `from(html:)`, without the captions of figures.
  static func withoutCaptions(html: String) -> String? {
    HTMLContent(html, showsCaptions: false).text
  }

  /// Without all that is in angle brackets, whatever it means, and with entities decoded once.
  package static func withoutTags(_ text: String) -> String { HTMLWriter.text(in: text) }

  /// On one line. Nothing is decoded.
  package static func line(_ text: String) -> String? {
    var writer = TextWriter()
    writer.write(Array(text.utf8), keepsWhiteSpace: false)
    return writer.text
  }

  /// A name or a label on one line. Entities are decoded once, and nothing is taken for a tag.
  package static func line(decoding text: String) -> String? { line(Entities.decoded(text)) }

  /// With its lines as they are. Nothing is decoded.
  package static func lines(_ text: String) -> String? {
    var writer = TextWriter()
    writer.write(Array(text.utf8), keepsWhiteSpace: true)
    return writer.text
  }

  /// Whether a text that may be either is HTML. Neither `Vec<T>` nor `<ann@example.com>` makes it
  /// so.
  package static func hasTags(_ text: String) -> Bool {
    guard text.containsByte(where: { $0 == "<" }) else { return false }
    return hasTag(in: text) { $0.isUsed || HTML4.kind(ofElement: $0.name) != .unknown }
      || ArraySlice(text.utf8).offset(of: "<!--") != nil
  }

  /// Whether what should be plain text is HTML. It is not for naming a tag, such as `<script>`.
  package static func isSurelyHTML(_ text: String) -> Bool {
    hasTag(in: text) { $0.isUsed || $0.name.equalsIgnoringCase("br") }
  }

  private static func hasTag(in text: String, where isWanted: (RawTag) -> Bool) -> Bool {
    var scanner = MarkupScanner(Array(text.utf8))
    while let token = scanner.next() {
      if case .tag(let tag) = token, isWanted(tag) { return true }
    }
    return false
  }
}

extension RawTag {
  /// Prose that only names an element writes a bare start tag.
  fileprivate var isUsed: Bool { kind != .start || hasValues }
}
