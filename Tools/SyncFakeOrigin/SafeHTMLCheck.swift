import SyncCore

/// A strict reader of what an article's HTML may be, for the tests and the fuzzer. It shares no code
/// with what writes that.
package enum SafeHTMLCheck {
  private static let plainElements: Set = Set(
    """
    p h1 h2 h3 h4 h5 h6 pre blockquote ul li dl dt dd table caption tr figure figcaption br hr
    em i strong b s del ins u mark sub sup code kbd q cite ruby rt
    """.words)
  private static let attributesByElement = [
    "a": ["href"], "img": ["src", "alt", "width", "height"], "ol": ["start"],
    "td": ["colspan", "rowspan"], "th": ["colspan", "rowspan"],
  ]
  private static let voidElements: Set = ["br", "hr", "img"]
  private static let parentsByElement = [
    "li": ["ul", "ol"], "dt": ["dl"], "dd": ["dl"], "tr": ["table"], "caption": ["table"],
    "td": ["tr"], "th": ["tr"],
  ]

  /// Nil if there is nothing wrong with it.
  package static func fault(in html: String) -> String? {
    var open: [String] = []
    for (index, piece) in html.parts("<").enumerated() {
      let (tag, text) = index == 0 ? ("", piece) : piece.cut(at: ">")
      guard let text, isEscaped(text) else { return "unescaped text in \(piece.quoted)" }
      if index == 0 { continue }
      if let name = tag.after(prefix: "/") {
        guard open.popLast() == name else { return "a stray </\(name)>" }
        continue
      }
      let (name, attributes) = tag.cut(at: " ")
      guard isAllowed(name, attributes: attributes) else { return "the tag \(tag.quoted)" }
      guard parentsByElement[name]?.contains(open.last ?? "") != false else {
        return "a <\(name)> out of place"
      }
      let isInGrid = open.last == "table" || open.last == "tr"
      guard !isInGrid || parentsByElement[name] != nil else {
        return "a <\(name)> outside of a cell"
      }
      if !voidElements.contains(name) { open.append(name) }
    }
    return open.last.map { "an open <\($0)>" }
  }

  private static func isAllowed(_ element: String, attributes: String?) -> Bool {
    guard let names = attributesByElement[element] else {
      return plainElements.contains(element) && attributes == nil
    }
    // Names and values take turns between the quotes, and nothing follows the last.
    var pieces = (attributes ?? "").parts("\"")[...]
    guard pieces.popLast() == "", pieces.count.isMultiple(of: 2) else { return false }
    while let key = pieces.popFirst(), let value = pieces.popFirst() {
      guard let name = names.first(where: { $0 + "=" == key.trimmed }), isEscaped(value),
        isAllowed(value, for: name)
      else { return false }
    }
    return true
  }

  private static func isAllowed(_ value: String, for attribute: String) -> Bool {
    switch attribute {
    case "href", "src": ["http://", "https://"].contains { value.after(prefix: $0) != nil }
    case "alt": true
    default: Int(value) != nil
    }
  }

  private static func isEscaped(_ text: String) -> Bool {
    let references = text.parts("&").dropFirst().map { $0.cut(at: ";") }
    return !text.containsByte { $0 == ">" || $0 == "\"" || $0 == 0 }
      && references.allSatisfy { $0.tail != nil && ["amp", "lt", "gt", "quot"].contains($0.head) }
  }
}
