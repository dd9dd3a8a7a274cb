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
    var reader = Reader(tokenizer: HTMLTokenizer(Array(html.utf8)), showsCaptions: showsCaptions)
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

  var tokenizer: HTMLTokenizer
  let showsCaptions: Bool
  var extractor = TextExtractor()
  var picture: String?
  var hasRelativeLinks = false

  mutating func read() {
    let html = tokenizer.bytes
    while let token = tokenizer.next() {
      switch token {
      case .text(let range):
        extractor.add(text: range, in: html)
      case .end(let element):
        extractor.end(element, in: html)
      case .start(.code, isSelfClosing: false):
        guard tokenizer.skipContent() else { return }
      case .start(.hidden, isSelfClosing: false):
        _ = tokenizer.skipContent()
      case .start(.caption, isSelfClosing: false) where !showsCaptions:
        _ = tokenizer.skipContent()
      case .start(let element, _):
        extractor.start(element)
        if tokenizer.hasAttributes { readAttributes(of: element, in: html) }
      }
    }
  }

  private mutating func readAttributes(of element: HTMLElementKind, in html: [UInt8]) {
    if element == .link { extractor.startLink(to: tokenizer.rawValue(of: "href")) }
    if element == .image, picture == nil, tokenizer.rawValue(of: "hidden") == nil {
      picture = ImageTag { [tokenizer] in tokenizer[$0] }.pictureAddress
    }
    for name in Self.addressAttributes where !hasRelativeLinks {
      guard let address = tokenizer.rawValue(of: name) else { continue }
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
