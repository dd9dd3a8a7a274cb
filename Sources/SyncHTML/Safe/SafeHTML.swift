import SyncCore

/// Writes parts of a page out anew, with nothing but what the allowlist has. No byte of the page's
/// own markup is copied, and all of its text is escaped.
struct SafeHTML {
  /// What has to be undone where a node ends.
  private enum Ending {
    case block, line, inline, caption
  }

  private let allowlist: Allowlist
  private var layout: Layout { allowlist.layout }
  private var writer: SafeWriter
  private var endings: [(index: Int, kind: Ending)] = []
  private var isInCaption = false
  private var isAfterPicture = false
  private var captions = SeenCaptions()
  /// The absolute addresses of the pictures.
  private(set) var pictures: [String] = []

  var html: String { writer.html }

  /// `isDropped` says for each node whether it is left out, with its descendants.
  init(_ roots: [Int], without isDropped: [Bool], allowlist: Allowlist, limit: GrowthLimit) throws {
    self.allowlist = allowlist
    writer = SafeWriter(limit: limit)
    for root in roots { try write(root, without: isDropped) }
    writer.endLine()
  }

  private mutating func write(_ root: Int, without isDropped: [Bool]) throws {
    var index = root
    while index < layout.tree[root].end {
      let isLeftOut = isDropped[index] || isRepeatedCaption(index, without: isDropped)
      if !isLeftOut {
        try enter(index, isRoot: index == root)
      } else if layout.isBlock[index], !layout.isHidden(index) {
        writer.endLine()
      }
      index = isLeftOut ? layout.tree[index].end : index + 1
      while let ending = endings.last, ending.index <= index {
        undo(endings.removeLast().kind)
      }
    }
  }

  /// Only a block that holds a single line is judged, so that each line is read once.
  private mutating func isRepeatedCaption(_ index: Int, without isDropped: [Bool]) -> Bool {
    guard isInCaption || layout.roles[index] == .caption, layout.isBlock[index] else {
      return false
    }
    let extent = layout.tree.extent(of: index)
    let isOneLine = !extent.dropFirst().contains {
      layout.isBlock[$0] || layout.tree[$0].tag == .img
    }
    guard isOneLine, !writer.isPreformatted, layout.tree[index].tag != .pre,
      !layout.tree[index].tag.isCell,
      let line = layout.tree.line(of: extent, without: { isDropped[$0] })
    else { return false }
    return !captions.isNew(line)
  }

  private mutating func enter(_ index: Int, isRoot: Bool) throws {
    let node = layout.tree[index]
    switch node.tag {
    case .text: try write(text: node.text)
    case .br: writer.addBreak()
    case .hr: try writer.writeRule()
    case .img: try writePicture(index)
    default:
      if layout.isBlock[index] { try enterBlock(index, isRoot: isRoot) }
      if let inline = allowlist.inline(for: index), writer.startInline(inline) {
        endings.append((node.end, .inline))
      }
    }
  }

  private mutating func enterBlock(_ index: Int, isRoot: Bool) throws {
    let end = layout.tree[index].end
    if layout.tree[index].tag == .figure { captions.noteFigure() }
    if layout.roles[index] == .caption, !isInCaption, !isRoot {
      isInCaption = true
      endings.append((end, .caption))
    }
    if let block = allowlist.block(for: index, within: writer.innermostBlock) {
      try writer.startBlock(block)
      endings.append((end, .block))
    } else {
      writer.endLine()
      endings.append((end, .line))
    }
  }

  private mutating func undo(_ ending: Ending) {
    switch ending {
    case .block: writer.endBlock()
    case .line: writer.endLine()
    case .inline: writer.endInline()
    case .caption: isInCaption = false
    }
  }

  private mutating func write(text range: Range<Int>) throws {
    let text = layout.tree.text[range]
    let keepsWhiteSpace = writer.isPreformatted
    guard keepsWhiteSpace || text.readingLength > 0 else { return writer.addSpace() }
    isAfterPicture = false
    var words = TextWriter()
    words.write(layout.tree.text, in: range, keepsWhiteSpace: keepsWhiteSpace)
    if text.first?.isBlank == true { writer.addSpace() }
    writer.use(paragraph: isInCaption ? .figcaption : .p)
    try writer.write(text: words.bytes)
    if text.last?.isBlank == true { writer.addSpace() }
  }

  /// A page often has a picture twice in a row, for browsers with scripts and without.
  private mutating func writePicture(_ index: Int) throws {
    guard let picture = allowlist.picture(for: index) else { return }
    if isAfterPicture, picture.address == pictures.last { return }
    isAfterPicture = true
    pictures.append(picture.address)
    captions.noteFigure()
    writer.use(paragraph: .p)
    if picture.element.tag == .img {
      try writer.write(void: picture.element)
    } else {
      try write(link: picture.element, toPicture: index)
    }
  }

  /// Within another link, only its words are written.
  private mutating func write(link: SafeWriter.Element, toPicture index: Int) throws {
    let words = allowlist.description(ofPicture: index).map { "[picture: \($0)]" } ?? "[picture]"
    let isLinked = writer.startInline(link)
    try writer.write(text: Array(words.utf8))
    if isLinked { writer.endInline() }
  }
}
