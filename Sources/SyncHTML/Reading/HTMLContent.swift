import SyncCore

/// What a piece of HTML shows, found in one pass.
package struct HTMLContent {
  /// Nil if there is nothing to read.
  package let text: String?
  /// The address of the first real picture, as it is written.
  package let picture: String?
  package let hasRelativeLinks: Bool

  package init(_ html: String) {
    self.init(html, showsCaptions: true)
  }

  init(_ html: String, showsCaptions: Bool) {
    var reader = Reader(
      tokens: ReadingTokenizer(HTMLTokenizer(Array(html.utf8))), showsCaptions: showsCaptions)
    reader.read()
    text = reader.extractor.finish()
    picture = reader.picture
    hasRelativeLinks = reader.hasRelativeLinks
  }
}

private struct Reader {
  private static let addressAttributes: [StaticString] = [
    "href", "src", "srcset", "poster", "data-src",
  ]

  var tokens: ReadingTokenizer
  let showsCaptions: Bool
  var extractor = TextExtractor()
  var picture: String?
  var hasRelativeLinks = false

  mutating func read() {
    let html = tokens.tags.bytes
    while let token = tokens.next() {
      switch token {
      case .formula(let text):
        extractor.add(formula: text)
      case .html(.text(let range)):
        extractor.add(text: range, in: html)
      case .html(.end(let element)):
        extractor.end(element, in: html)
      case .html(.start(.code, isSelfClosing: false)):
        guard tokens.tags.skipContent() else { return }
      case .html(.start(.hidden, isSelfClosing: false)):
        _ = tokens.tags.skipContent()
      case .html(.start(.caption, isSelfClosing: false)) where !showsCaptions:
        _ = tokens.tags.skipContent()
      case .html(.start(let element, _)):
        extractor.start(element, at: tokens.tags)
        if tokens.tags.hasAttributes { readAttributes(of: element, in: html) }
      }
    }
  }

  private mutating func readAttributes(of element: HTMLElementKind, in html: [UInt8]) {
    if element == .image, picture == nil, tokens.tags.rawValue(of: "hidden") == nil {
      picture = ImageTag(attributes: tokens.tags.decodedAttributes).pictureAddress
    }
    for name in Self.addressAttributes where !hasRelativeLinks {
      guard let address = tokens.tags.rawValue(of: name) else { continue }
      hasRelativeLinks = Self.isRelative(html[address])
    }
  }

  /// A link within the text itself, such as a footnote's, needs no base.
  private static func isRelative(_ address: ArraySlice<UInt8>) -> Bool {
    guard let initial = address.first(where: { !$0.isBlank }), initial != "#" else { return false }
    let hasScheme = address.first { $0 == ":" || $0 == "/" || $0 == "?" } == UInt8(ascii: ":")
    return !hasScheme
  }
}
