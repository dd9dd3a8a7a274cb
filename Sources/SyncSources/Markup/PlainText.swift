import SyncCore

/// HTML as text to read: paragraphs apart, list items marked, and preformatted blocks as they are.
struct PlainText {
  private static let paragraphs: Set = [
    "p", "pre", "blockquote", "ul", "ol", "dl", "table", "figure", "hr", "h1", "h2", "h3", "h4",
    "h5", "h6",
  ]
  private static let lines: Set = [
    "div", "li", "tr", "dt", "dd", "figcaption", "section", "article",
  ]
  private static let hidden: Set = ["script", "style", "title", "template", "svg"]

  private var bytes: [UInt8] = []
  private var owedBreaks = 0
  private var owesSpace = false

  /// Nil if nothing is left to read.
  static func from(html: String) -> String? {
    var text = PlainText()
    // Without a body, libxml2 leaves the elements that it does not know in the head, after a script or a style.
    if html.utf8.contains(UInt8(ascii: "<")), let root = MarkupParser.html("<body>" + html) {
      text.add(root, isPreformatted: false)
    } else {
      text.add(Entities.decoded(html), isPreformatted: false)
    }
    while text.bytes.last?.isBlank == true { text.bytes.removeLast() }
    return String(utf8: text.bytes).nonEmpty
  }

  /// A title or a name on one line. Entities are decoded once, and nothing is taken for a tag.
  static func line(_ text: String) -> String? {
    Entities.decoded(text).words.joined(separator: " ").nonEmpty
  }

  private mutating func add(_ element: Element, isPreformatted: Bool) {
    guard !Self.hidden.contains(element.name) else { return }
    let breaks =
      Self.paragraphs.contains(element.name) ? 2 : Self.lines.contains(element.name) ? 1 : 0
    owedBreaks = element.name == "br" ? min(owedBreaks + 1, 2) : max(owedBreaks, breaks)
    if element.name == "li" { add("- ", isPreformatted: false) }
    if element.name == "td" || element.name == "th" { owesSpace = true }
    if element.name == "a", let link = element["href"], let shown = element.text,
      shown.hasSuffix("..."),
      link.hasPrefix(shown.dropLast(3)), shown.hasPrefix("http")
    {
      // Hacker News shortens the text of a long link.
      return add(link, isPreformatted: false)
    }
    for node in element.nodes {
      switch node {
      case .element(let child): add(child, isPreformatted: isPreformatted || element.name == "pre")
      case .text(let text): add(text, isPreformatted: isPreformatted || element.name == "pre")
      }
    }
    owedBreaks = max(owedBreaks, breaks)
  }

  private mutating func add(_ text: String, isPreformatted: Bool) {
    for byte in text.utf8 {
      if byte.isBlank, !isPreformatted {
        owesSpace = true
        continue
      }
      if owedBreaks > 0 {
        while bytes.last?.isBlank == true { bytes.removeLast() }
        if !bytes.isEmpty { bytes += repeatElement(10, count: owedBreaks) }
      } else if owesSpace, !bytes.isEmpty {
        bytes.append(32)
      }
      (owedBreaks, owesSpace) = (0, false)
      bytes.append(byte)
    }
  }
}
