import SyncCore

/// Writes a page again without what nobody reads: scripts, styles, drawings, comments and most
/// attributes.
///
/// That is most of a usual page, and libxml2 would go through it a character at a time. What
/// is left is also what its versions agree on, and has no tag that takes it quadratic time.
struct PageTrimmer {
  /// Elements and runs of text. A page may have as many end tags.
  static let nodeLimit = 200_000

  /// Their content runs to their end tag, or else to the end of the page.
  private static let codeElements: Set = ["script", "style"]
  private static let unreadElements: Set = [
    "svg", "template", "iframe", "textarea", "select", "noframes", "noembed", "canvas", "video",
    "audio", "annotation-xml", "rp",
  ]
  /// Their tags say nothing, and would pile up: libxml2 before 2.14 does not know that `wbr` has no
  /// end tag, and old pages never close a `font`.
  private static let unreadTags: Set = ["wbr", "embed", "track", "link", "input", "param", "font"]
  private static let readAttributes: Set = [
    "class", "id", "role", "itemprop", "rel", "hidden", "aria-hidden", "style", "href", "alt",
    "width", "height", "colspan", "rowspan", "start", "name", "property", "content",
  ]
  private static let longestAttribute = 8000

  private var tokenizer: HTMLTokenizer
  private var markup: [UInt8] = []
  private var nodeCount = 0
  private var endTagCount = 0

  /// Takes UTF-8 that may be invalid, and returns valid UTF-8.
  static func trimmed(_ page: [UInt8]) throws -> String {
    let start = page.withoutByteOrderMark.startIndex
    var trimmer = PageTrimmer(tokenizer: HTMLTokenizer(page, at: start))
    try trimmer.run()
    return String(utf8: trimmer.markup)
  }

  private mutating func run() throws {
    while let token = tokenizer.next() {
      switch token {
      case .text(let range): write(text: range)
      case .end: writeEndTag()
      case .start(_, let isSelfClosing):
        let name = tokenizer.lowercased(tokenizer.name)
        if Self.codeElements.contains(name) {
          guard isSelfClosing || tokenizer.skipContent() else { return }
        } else if Self.unreadElements.contains(name) {
          if !isSelfClosing { _ = tokenizer.skipContent() }
        } else if !Self.unreadTags.contains(name), Self.isPlain(name) {
          writeStartTag(name, isSelfClosing: isSelfClosing || name == "source")
        }
      }
      guard max(nodeCount, endTagCount) <= Self.nodeLimit else {
        throw BadMarkup(reason: "the page has more than \(Self.nodeLimit) nodes")
      }
    }
  }

  private mutating func write(text range: Range<Int>) {
    var text = tokenizer.bytes[range]
    if text.contains(where: { !$0.isBlank }) { nodeCount += 1 }
    // Only its first character can be a bracket.
    if text.first == UInt8(ascii: "<") {
      markup += "&lt;".utf8
      text = text.dropFirst()
    }
    append(text)
  }

  private mutating func writeStartTag(_ name: String, isSelfClosing: Bool) {
    nodeCount += 1
    markup.append(UInt8(ascii: "<"))
    markup += Self.modernName(for: name).utf8
    for attribute in tokenizer.attributes where attribute.value.count <= Self.longestAttribute {
      let name = tokenizer.lowercased(attribute.name)
      guard Self.readAttributes.contains(name) || Picture.mayHoldAddress(name) else { continue }
      write(attribute: name, value: tokenizer.bytes[attribute.value])
    }
    markup += (isSelfClosing ? "/>" : ">").utf8
  }

  private mutating func write(attribute name: String, value: ArraySlice<UInt8>) {
    markup.append(UInt8(ascii: " "))
    markup += name.utf8
    markup += "=\"".utf8
    var rest = value
    while let quote = rest.firstIndex(of: UInt8(ascii: "\"")) {
      append(rest[..<quote])
      markup += "&quot;".utf8
      rest = rest[quote...].dropFirst()
    }
    append(rest)
    markup.append(UInt8(ascii: "\""))
  }

  /// As in a browser, what follows the end of the body is still within it.
  private mutating func writeEndTag() {
    let name = tokenizer.lowercased(tokenizer.name)
    guard name != "body", name != "html", Self.isPlain(name) else { return }
    endTagCount += 1
    markup += "</\(Self.modernName(for: name))>".utf8
  }

  /// libxml2 may take a zero for the end of the page.
  private mutating func append(_ text: ArraySlice<UInt8>) {
    if text.contains(0) { markup += text.filter { $0 != 0 } } else { markup += text }
  }

  private static func modernName(for name: String) -> String {
    name == "xmp" || name == "plaintext" || name == "listing" ? "pre" : name
  }

  /// As opposed to that of `<ann@example.com>`.
  private static func isPlain(_ name: String) -> Bool {
    !name.containsByte { !$0.isLetter && !$0.isDigit && $0 != "-" && $0 != ":" }
  }
}
