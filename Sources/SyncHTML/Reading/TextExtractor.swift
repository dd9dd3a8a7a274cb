import SyncCore

/// Makes HTML into text to read: paragraphs apart, list items marked or numbered, and preformatted blocks as
/// they are.
struct TextExtractor {
  private struct OpenLink {
    /// In the HTML.
    let address: Range<Int>
    /// Where its text starts, or the white space before that.
    let textIndex: Int
  }

  private static let ellipsis = "..."

  private var writer = TextWriter()
  private var preformattedDepth = 0
  private var link: OpenLink?
  private var markers = ListMarkers()
  /// That of an item which has had no text yet.
  private var pendingMarker: String?
  /// Where the texts of the open `sup` and `sub` elements start.
  private var scriptIndices: [Int] = []

  func finish() -> String? { writer.text }

  /// `tags` is at the element's start tag.
  mutating func start(_ element: HTMLElementKind, at tags: HTMLTokenizer) {
    if element == .preformatted || element == .list || element == .numberedList { writeMarker() }
    writer.ensureBreaks(Self.breaks(around: element))
    switch element {
    case .link:
      link = tags.rawValue(of: "href").map { OpenLink(address: $0, textIndex: writer.bytes.count) }
    case .lineBreak: writer.addBreak()
    case .list: markers.startList()
    case .numberedList: markers.startNumberedList(at: tags)
    case .listItem: pendingMarker = markers.takeMarker(value: tags["value"])
    case .cell: writer.addSpace()
    case .preformatted: preformattedDepth += 1
    case .raised, .lowered:
      writeMarker()
      scriptIndices.append(writer.bytes.count)
    default: break
    }
  }

  mutating func end(_ element: HTMLElementKind, in html: [UInt8]) {
    switch element {
    case .link: if let link = link.take() { completeText(of: link, in: html) }
    case .preformatted: preformattedDepth = max(0, preformattedDepth - 1)
    case .raised: endScript(.raised)
    case .lowered: endScript(.lowered)
    case .listItem: pendingMarker = nil
    case .list, .numberedList:
      pendingMarker = nil
      markers.endList()
    default: break
    }
    writer.ensureBreaks(Self.breaks(around: element))
  }

  /// Takes text with its references as they are written.
  mutating func add(text range: Range<Int>, in html: [UInt8]) {
    if pendingMarker != nil, !html[range].allSatisfy(\.isBlank) { writeMarker() }
    let isPreformatted = preformattedDepth > 0
    var rest = range
    while let index = html.firstIndex(of: "&", in: rest) {
      let reference = Entities.referenceInHTML(at: html[index..<rest.upperBound])
      writer.write(html, in: rest.lowerBound..<index, keepsWhiteSpace: isPreformatted)
      writer.write(Array((reference?.text ?? "&").utf8), keepsWhiteSpace: isPreformatted)
      rest = (index + (reference?.length ?? 1))..<rest.upperBound
    }
    writer.write(html, in: rest, keepsWhiteSpace: isPreformatted)
  }

  mutating func add(formula: String) {
    writeMarker()
    writer.write(Array(formula.utf8), keepsWhiteSpace: false)
  }

  private mutating func writeMarker() {
    if let marker = pendingMarker.take() {
      writer.write(Array(marker.utf8), keepsWhiteSpace: false)
    }
  }

  /// Words that follow a blank are small print, and run into nothing.
  private mutating func endScript(_ script: Script) {
    guard let index = scriptIndices.popLast() else { return }
    let written = writer.bytes.dropFirst(index)
    guard written.count <= Script.longest else { return }
    let text = written.trimmed
    let standsAlone = index == 0 || text.startIndex > index
    guard !text.isEmpty, !(standsAlone && text.contains(where: \.isLetter)) else { return }
    writer.replace(from: text.startIndex, with: ArraySlice(script.written(String(utf8: text)).utf8))
  }

  /// Hacker News shortens the text of a long link.
  private mutating func completeText(of link: OpenLink, in html: [UInt8]) {
    guard writer.bytes.last == UInt8(ascii: ".") else { return }
    let address = Entities.decoded(html: html[link.address])[...].trimmed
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
    case .paragraph, .preformatted, .list, .numberedList: TextWriter.breaksBetweenParagraphs
    case .line, .caption, .listItem: 1
    default: 0
    }
  }
}
