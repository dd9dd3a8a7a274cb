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
    "audio", "rp",
  ]
  /// Their tags say nothing, and would pile up: libxml2 before 2.14 does not know that `wbr` has no
  /// end tag, and old pages never close a `font`.
  private static let unreadTags: Set = ["wbr", "embed", "track", "link", "input", "param", "font"]
  private static let readAttributes: Set = [
    "class", "id", "role", "itemprop", "rel", "hidden", "aria-hidden", "style", "href", "alt",
    "width", "height", "colspan", "rowspan", "start", "name", "property", "content", "reversed",
    "value",
    "src", "srcset",
  ]
  private static let longestAttribute = 8000

  private var tokens: ReadingTokenizer
  private var tokenizer: HTMLTokenizer { tokens.tags }
  private var markup: [UInt8] = []
  private var nodeCount = 0
  private var endTagCount = 0

  /// Takes UTF-8 that may be invalid, and returns valid UTF-8.
  static func trimmed(_ page: [UInt8]) throws -> String {
    let start = page.withoutByteOrderMark.startIndex
    var trimmer = PageTrimmer(tokens: ReadingTokenizer(HTMLTokenizer(page, at: start)))
    try trimmer.run()
    return String(utf8: trimmer.markup)
  }

  private mutating func run() throws {
    while let token = tokens.next() {
      switch token {
      case .formula(let text): write("math", holding: ArraySlice(text.utf8))
      case .html(.text(let range)): write(text: tokenizer.bytes[range])
      case .html(.end): writeEndTag()
      case .html(.start(_, let isSelfClosing)):
        let name = tokenizer.lowercased(tokenizer.name)
        if Self.codeElements.contains(name) {
          guard isSelfClosing || tokens.tags.skipContent() else { return }
        } else if Self.unreadElements.contains(name) {
          if !isSelfClosing { _ = tokens.tags.skipContent() }
        } else if name == "title" {
          // Only some versions of libxml2 know that it holds no tags.
          guard !isSelfClosing, let text = tokens.tags.takeContent() else { continue }
          write(name, holding: Entities.decoded(html: text)[...])
        } else if !Self.unreadTags.contains(name), Self.isPlain(name) {
          writeStartTag(name, isSelfClosing: isSelfClosing || name == "source")
        }
      }
      guard max(nodeCount, endTagCount) <= Self.nodeLimit else {
        throw BadMarkup(reason: "the page has more than \(Self.nodeLimit) nodes")
      }
    }
  }

  private mutating func write(text: ArraySlice<UInt8>) {
    if text.contains(where: { !$0.isBlank }) { nodeCount += 1 }
    append(html: text)
  }

  private mutating func write(_ name: String, holding text: ArraySlice<UInt8>) {
    nodeCount += 2
    markup += "<\(name)>".utf8
    append(text)
    markup += "</\(name)>".utf8
  }

  private mutating func writeStartTag(_ name: String, isSelfClosing: Bool) {
    nodeCount += 1
    markup.append(UInt8(ascii: "<"))
    markup += Self.modernName(for: name).utf8
    let mayShowPicture = name == "img" || name == "source"
    for attribute in tokenizer.attributes where attribute.value.count <= Self.longestAttribute {
      let name = tokenizer.lowercased(attribute.name)
      let mayHoldPicture = mayShowPicture && name.hasPrefix("data-") && Self.isPlain(name)
      guard Self.readAttributes.contains(name) || mayHoldPicture else { continue }
      markup.append(UInt8(ascii: " "))
      markup += name.utf8
      markup += "=\"".utf8
      append(html: tokenizer.bytes[attribute.value])
      markup.append(UInt8(ascii: "\""))
    }
    markup += (isSelfClosing ? "/>" : ">").utf8
  }

  /// As in a browser, what follows the end of the body is still within it.
  private mutating func writeEndTag() {
    let name = tokenizer.lowercased(tokenizer.name)
    guard name != "body", name != "html", Self.isPlain(name) else { return }
    endTagCount += 1
    markup += "</\(Self.modernName(for: name))>".utf8
  }

  /// The versions of libxml2 know different references, so it gets only those that escape.
  private mutating func append(html: ArraySlice<UInt8>) {
    append(html.contains(UInt8(ascii: "&")) ? Entities.decoded(html: html)[...] : html)
  }

  /// They also differ on carriage returns, and on what is no character of a text.
  private mutating func append(_ text: ArraySlice<UInt8>) {
    let leadOfNoncharacters: UInt8 = 0xEF
    var rest = text
    while let index = rest.firstIndex(where: {
      ($0 < UInt8(ascii: " ") && $0 != "\n") || $0 == "&" || $0 == "<" || $0 == "\""
        || $0 == leadOfNoncharacters
    }) {
      markup += rest[..<index]
      rest = rest[index...]
      switch rest.takeScalar() {
      case "&": markup += "&amp;".utf8
      case "<": markup += "&lt;".utf8
      case "\"": markup += "&quot;".utf8
      case "\t": markup += "\t".utf8
      case "\r" where rest.first != UInt8(ascii: "\n"), "\u{B}", "\u{C}": markup += "\n".utf8
      case ..<" ", "\u{FFFE}", "\u{FFFF}": break
      case let other: markup += other.utf8
      }
    }
    markup += rest
  }

  private static func modernName(for name: String) -> String {
    name == "xmp" || name == "plaintext" || name == "listing" ? "pre" : name
  }

  /// As opposed to that of `<ann@example.com>`.
  private static func isPlain(_ name: String) -> Bool {
    !name.containsByte { !$0.isLetter && !$0.isDigit && !$0.isOne(of: "-_:") }
  }
}
