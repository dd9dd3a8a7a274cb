import SyncCore

/// Writes well-nested HTML: blocks, in them lines of text, and in those inline elements.
///
/// A start tag is written only once there is something to put into it, so what has been emptied
/// leaves no trace. Text that no block holds directly gets a paragraph.
struct SafeWriter {
  struct Element {
    let tag: Tag
    let attributes: [Attribute]

    init(_ tag: Tag, _ attributes: [Attribute] = []) {
      self.tag = tag
      self.attributes = attributes
    }
  }

  private let limit: GrowthLimit
  private var paragraph = Tag.p
  private var writer: HTMLWriter
  // The open elements, outermost first, and how many of them have had their start tags written.
  private var blocks: [Element] = []
  private var writtenBlockCount = 0
  private var inlines: [Element] = []
  private var writtenInlineCount = 0
  /// What has been put around the present line.
  private var wrappers: [Tag] = []
  private var isInLine = false
  private var isBlockEmpty = true
  private var hasPendingSpace = false
  private var pendingBreaks = 0

  init(limit: GrowthLimit) {
    self.limit = limit
    writer = HTMLWriter(limit: limit)
  }

  var html: String { String(utf8: writer.bytes) }
  var innermostBlock: Tag? { blocks.last?.tag }
  var isPreformatted: Bool { innermostBlock == .pre }

  // MARK: Elements

  mutating func startBlock(_ block: Element) throws {
    endLine()
    blocks.append(block)
    // An empty cell keeps the others in their columns.
    if block.tag.isCell { try writeBlocks() }
  }

  mutating func endBlock() {
    guard let block = blocks.last else { return }
    writeEndOfLine()
    if writtenBlockCount == blocks.count {
      writer.end(block.tag.rawValue)
      writtenBlockCount -= 1
      isBlockEmpty = false
    }
    blocks.removeLast()
  }

  /// Returns false, and does nothing, within another of its kind. Only exponents and indices nest.
  mutating func startInline(_ inline: Element) -> Bool {
    let mostLevels = inline.tag == .sup || inline.tag == .sub ? 3 : 1
    guard inlines.count(where: { $0.tag == inline.tag }) < mostLevels else { return false }
    inlines.append(inline)
    return true
  }

  mutating func endInline() {
    guard let inline = inlines.popLast(), writtenInlineCount > inlines.count else { return }
    writer.end(inline.tag.rawValue)
    writtenInlineCount -= 1
  }

  // MARK: Lines

  /// Sets the element for paragraphs, and ends one of another kind.
  mutating func use(paragraph tag: Tag) {
    if wrappers == [paragraph], paragraph != tag { writeEndOfLine() }
    paragraph = tag
  }

  mutating func addSpace() { hasPendingSpace = true }

  /// Two in a row end the paragraph.
  mutating func addBreak() { pendingBreaks += 1 }

  /// For the edge of a block that is not written itself. In a heading or in code, that is a mere
  /// break.
  mutating func endLine() {
    let holdsOneLine = isPreformatted || innermostBlock?.isHeading == true
    guard holdsOneLine else { return writeEndOfLine() }
    if writer.bytes.last != UInt8(ascii: "\n") { pendingBreaks = max(pendingBreaks, 1) }
  }

  mutating func write(text: [UInt8]) throws {
    try prepareForContent()
    try writer.write(text: text)
  }

  /// A picture.
  mutating func write(void element: Element) throws {
    try prepareForContent()
    try start(element)
  }

  /// One at the start of a block divides nothing.
  mutating func writeRule() throws {
    endLine()
    if !isInLine, !isBlockEmpty, blocks.isEmpty { try start(Element(.hr)) }
  }

  private mutating func writeEndOfLine() {
    for inline in inlines[..<writtenInlineCount].reversed() { writer.end(inline.tag.rawValue) }
    writtenInlineCount = 0
    while let wrapper = wrappers.popLast() { writer.end(wrapper.rawValue) }
    isInLine = false
  }

  private mutating func prepareForContent() throws {
    if pendingBreaks > 1 { endLine() }
    if !isInLine {
      try startLine()
    } else if isPreformatted {
      try writer.write(text: repeatElement(UInt8(ascii: "\n"), count: pendingBreaks))
    } else if pendingBreaks > 0 {
      try start(Element(.br))
    } else if hasPendingSpace {
      try writer.write(text: " ".utf8)
    }
    pendingBreaks = 0
    hasPendingSpace = false
    for inline in inlines[writtenInlineCount...] { try start(inline) }
    writtenInlineCount = inlines.count
    try limit.check(writer.bytes.count)
  }

  private mutating func startLine() throws {
    try writeBlocks()
    switch innermostBlock {
    case .table: wrappers = [.tr, .td]
    case .tr: wrappers = [.td]
    case let block? where block.holdsText && isBlockEmpty: wrappers = []
    default: wrappers = [paragraph]
    }
    for wrapper in wrappers { try start(Element(wrapper)) }
    isInLine = true
    isBlockEmpty = false
  }

  private mutating func writeBlocks() throws {
    for block in blocks[writtenBlockCount...] {
      try start(block)
      isBlockEmpty = true
    }
    writtenBlockCount = blocks.count
  }

  private mutating func start(_ element: Element) throws {
    try writer.start(element.tag.rawValue, attributes: element.attributes)
  }
}

extension Tag {
  /// Whether its first line needs no paragraph.
  fileprivate var holdsText: Bool {
    isHeading || isCell || [.pre, .li, .dt, .dd, .caption].contains(self)
  }
}
