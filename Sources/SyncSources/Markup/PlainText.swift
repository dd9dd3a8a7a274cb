import SyncCore

/// HTML as text to read: paragraphs apart, list items marked, and preformatted blocks as they are.
struct PlainText {
  private static let paragraphElements: Set = [
    "p", "pre", "blockquote", "ul", "ol", "dl", "table", "figure", "hr",
    "h1", "h2", "h3", "h4", "h5", "h6",
  ]
  private static let lineElements: Set = [
    "div", "li", "tr", "dt", "dd", "figcaption", "section", "article",
  ]
  private static let hiddenElements: Set = ["script", "style", "title", "template", "svg"]
  private static let breaksBetweenParagraphs = 2

  private var bytes: [UInt8] = []
  // White space is written only once more text follows it.
  private var pendingBreaks = 0
  private var hasPendingSpace = false

  /// Nil if nothing is left to read.
  static func from(html: String) -> String? {
    var text = PlainText()
    let mayHaveTags = html.utf8.contains(UInt8(ascii: "<"))
    // Without a body, libxml2 leaves the elements that it does not know in the head, after a script
    // or a style.
    if mayHaveTags, let root = MarkupParser.html("<body>" + html) {
      text.add(root, isPreformatted: false)
    } else {
      text.add(Entities.decoded(html), isPreformatted: false)
    }
    text.removeTrailingBlanks()
    return String(utf8: text.bytes).nonEmpty
  }

  /// A title or a name on one line. Entities are decoded once, and nothing is taken for a tag.
  static func line(_ text: String) -> String? {
    Entities.decoded(text).words.joined(separator: " ").nonEmpty
  }

  private mutating func add(_ element: Element, isPreformatted: Bool) {
    if Self.hiddenElements.contains(element.name) { return }
    if let link = Self.fullLink(shortenedIn: element) {
      add(link, isPreformatted: false)
      return
    }
    let breaks = Self.breaks(around: element)
    pendingBreaks = max(pendingBreaks, breaks)
    addMarker(for: element)
    addContent(of: element, isPreformatted: isPreformatted || element.name == "pre")
    pendingBreaks = max(pendingBreaks, breaks)
  }

  private mutating func addMarker(for element: Element) {
    switch element.name {
    case "br": pendingBreaks = min(pendingBreaks + 1, Self.breaksBetweenParagraphs)
    case "li": add("- ", isPreformatted: false)
    case "td", "th": hasPendingSpace = true
    default: break
    }
  }

  private mutating func addContent(of element: Element, isPreformatted: Bool) {
    for node in element.nodes {
      switch node {
      case .element(let child): add(child, isPreformatted: isPreformatted)
      case .text(let text): add(text, isPreformatted: isPreformatted)
      }
    }
  }

  private mutating func add(_ text: String, isPreformatted: Bool) {
    for byte in text.utf8 {
      if byte.isBlank, !isPreformatted {
        hasPendingSpace = true
      } else {
        writePendingWhiteSpace()
        bytes.append(byte)
      }
    }
  }

  private mutating func writePendingWhiteSpace() {
    if pendingBreaks > 0 {
      removeTrailingBlanks()
      if !bytes.isEmpty { bytes += repeatElement(UInt8(ascii: "\n"), count: pendingBreaks) }
    } else if hasPendingSpace, !bytes.isEmpty {
      bytes.append(UInt8(ascii: " "))
    }
    pendingBreaks = 0
    hasPendingSpace = false
  }

  private mutating func removeTrailingBlanks() {
    while bytes.last?.isBlank == true { bytes.removeLast() }
  }

  private static func breaks(around element: Element) -> Int {
    if paragraphElements.contains(element.name) { return breaksBetweenParagraphs }
    return lineElements.contains(element.name) ? 1 : 0
  }

  /// Hacker News shortens the text of a long link.
  private static func fullLink(shortenedIn element: Element) -> String? {
    guard element.name == "a", let link = element["href"], let shown = element.text else {
      return nil
    }
    let ellipsis = "..."
    guard shown.hasPrefix("http"), shown.hasSuffix(ellipsis) else { return nil }
    return link.hasPrefix(shown.dropLast(ellipsis.count)) ? link : nil
  }
}
