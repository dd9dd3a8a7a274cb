import SyncCore

/// Makes HTML into text to read: paragraphs apart, list items marked, and preformatted blocks as
/// they are.
struct TextExtractor {
  private struct OpenLink {
    /// In the HTML.
    let address: Range<Int>
    /// Where its text starts, or the white space before that.
    let textIndex: Int
  }

  private static let ellipsis = "..."
  private static let bullet = Array("- ".utf8)

  private var writer = TextWriter()
  private var preformattedDepth = 0
  private var link: OpenLink?

  func finish() -> String? { writer.text }

  mutating func start(_ element: HTMLElementKind) {
    writer.ensureBreaks(Self.breaks(around: element))
    switch element {
    case .lineBreak: writer.addBreak()
    case .listItem: writer.write(Self.bullet, keepsWhiteSpace: false)
    case .cell: writer.addSpace()
    case .preformatted: preformattedDepth += 1
    default: break
    }
  }

  mutating func startLink(to address: Range<Int>?) {
    link = address.map { OpenLink(address: $0, textIndex: writer.bytes.count) }
  }

  mutating func end(_ element: HTMLElementKind, in html: [UInt8]) {
    if element == .preformatted, preformattedDepth > 0 { preformattedDepth -= 1 }
    if element == .link, let link = link.take() { completeText(of: link, in: html) }
    writer.ensureBreaks(Self.breaks(around: element))
  }

  /// Takes text with its references as they are written.
  mutating func add(text range: Range<Int>, in html: [UInt8]) {
    let isPreformatted = preformattedDepth > 0
    var rest = range
    while let index = html.firstIndex(of: "&", in: rest) {
      let text = html[index..<rest.upperBound]
      let reference = Entities.reference(at: text) ?? Entities.unfinishedNumber(at: text)
      writer.write(html, in: rest.lowerBound..<index, keepsWhiteSpace: isPreformatted)
      writer.write(Array((reference?.scalar ?? "&").utf8), keepsWhiteSpace: isPreformatted)
      rest = (index + (reference?.length ?? 1))..<rest.upperBound
    }
    writer.write(html, in: rest, keepsWhiteSpace: isPreformatted)
  }

  /// Hacker News shortens the text of a long link.
  private mutating func completeText(of link: OpenLink, in html: [UInt8]) {
    guard writer.bytes.last == UInt8(ascii: ".") else { return }
    let address = Entities.decoded(html[link.address])[...].trimmed
    guard let index = indexOfShortened(address, from: link.textIndex) else { return }
    writer.replace(from: index, with: address)
  }

  private func indexOfShortened(_ address: ArraySlice<UInt8>, from index: Int) -> Int? {
    let shown = writer.bytes.dropFirst(index).trimmed
    let start = shown.dropLast(Self.ellipsis.utf8.count)
    let isShortened =
      start.starts(with: "http".utf8) && shown[start.endIndex...].elementsEqual(Self.ellipsis.utf8)
    return isShortened && address.starts(with: start) ? shown.startIndex : nil
  }

  private static func breaks(around element: HTMLElementKind) -> Int {
    switch element {
    case .paragraph, .preformatted: TextWriter.breaksBetweenParagraphs
    case .line, .caption, .listItem: 1
    default: 0
    }
  }
}
