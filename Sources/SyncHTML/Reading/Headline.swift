import SyncCore

/// A title that does not say whether it is HTML, as in RSS.
///
/// Only tags that format some of its words are taken for markup: those of `<em>Dune</em> again`,
/// but not those of `Vec<T>`, `Why </div> soup hurts` or `Use <b> and </b> less`.
package struct Headline {
  private static let formattingElements: Set = [
    "a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins", "kbd",
    "mark", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u",
    "var",
  ]
  /// These count only in a title that starts and ends with a tag.
  private static let blockElements: Set = ["p", "div", "h1", "h2", "h3", "h4"]
  /// These count beside other markup, or where they touch a word.
  private static let voidElements: Set = ["br", "img"]
  /// A longer one is no title, and is not looked into.
  private static let longestWithMarkup = 4000

  private let bytes: [UInt8]

  /// On one line, without formatting, and with entities decoded once.
  package static func text(of title: String) -> String? {
    let mayHaveMarkup = title.utf8.count <= longestWithMarkup && title.containsByte { $0 == "<" }
    guard mayHaveMarkup else { return PlainText.line(decoding: title) }
    let bytes = Array(title.utf8)
    var html = ""
    var rest = bytes[...]
    func escaped(_ text: ArraySlice<UInt8>) -> String {
      String(utf8: text).parts("<").joined(separator: "&lt;")
    }
    for tag in Headline(bytes: bytes).markup.sorted(by: {
      $0.range.lowerBound < $1.range.lowerBound
    }) {
      let isWithinLine = formattingElements.contains(tag.name.lowercased())
      html += escaped(rest[..<tag.range.lowerBound])
      html += isWithinLine ? "<\(tag.kind == .end ? "/" : "")\(tag.name)>" : " "
      rest = rest[tag.range.upperBound...]
    }
    return PlainText.from(html: html + escaped(rest))
  }

  private var markup: [RawTag] {
    var pairedTags: [RawTag] = []
    var voidTags: [RawTag] = []
    var startTags: [String: [RawTag]] = [:]
    var scanner = MarkupScanner(bytes)
    while let token = scanner.next() {
      guard case .tag(let tag) = token else { continue }
      let name = tag.name.lowercased()
      if Self.voidElements.contains(name) {
        voidTags.append(tag)
      } else if tag.kind == .start {
        startTags[name, default: []].append(tag)
      } else if tag.kind == .end, let start = startTags[name]?.popLast() {
        if isMarkup(from: start, to: tag) { pairedTags += [start, tag] }
      }
    }
    return pairedTags + (pairedTags.isEmpty ? voidTags.filter(touchesWord) : voidTags)
  }

  private func isMarkup(from start: RawTag, to end: RawTag) -> Bool {
    let name = start.name.lowercased()
    let isAllInTags = bytes.first == UInt8(ascii: "<") && bytes.last == UInt8(ascii: ">")
    if Self.blockElements.contains(name) { return isAllInTags }
    guard Self.formattingElements.contains(name) else { return false }
    let content = bytes[start.range.upperBound..<end.range.lowerBound]
    let standApart =
      content.first?.isBlank != false && content.last?.isBlank != false && !touchesWord(start)
    return isAllInTags || !standApart || !start.attributes.isEmpty
  }

  /// Whether a word runs into it. A tag that is named follows a blank, a bracket or a quote.
  private func touchesWord(_ tag: RawTag) -> Bool {
    guard let before = bytes[..<tag.range.lowerBound].last, !before.isBlank else { return false }
    return !before.isOne(of: "(\"'`")
  }
}
