import SyncCore

/// What each element of a page is, as far as the markup tells. Each array has an element for each
/// node.
struct Layout {
  let tree: PageTree
  private(set) var roles: [Role]
  /// Whether it stands apart from the text around it. An element that holds a block is one too.
  private(set) var isBlock: [Bool]
  /// Whether it is a table of data, as opposed to one that lays out the page.
  private(set) var isDataTable: [Bool]

  init(_ tree: PageTree) {
    self.tree = tree
    roles = Array(repeating: .unknown, count: tree.nodes.count)
    isBlock = tree.nodes.map(\.tag.isBlock)
    isDataTable = Array(repeating: false, count: tree.nodes.count)
    findRoles()
    findBlocks()
  }

  func isHidden(_ index: Int) -> Bool { roles[index] == .hidden }

  /// Whether it is a cell of a table of data.
  func isDataCell(_ index: Int) -> Bool {
    guard tree[index].tag.isCell else { return false }
    let table = tree.ancestors(of: index).prefix(3).first { tree[$0].tag == .table }
    return table.map { isDataTable[$0] } ?? false
  }

  private mutating func findRoles() {
    var reader = Role.Reader()
    var endOfCode = 0
    let hasContent = tree.nodesWithContent
    for (index, node) in tree.nodes.enumerated() where node.tag != .text && hasContent[index] {
      // Highlighted code has classes such as `comment` and `meta`.
      guard index >= endOfCode || node.tag == .button else { continue }
      if node.tag.isCode { endOfCode = node.end }
      roles[index] = isPermalink(index) ? .hidden : reader.role(of: node)
      // Mostly, it holds the picture that a script would have loaded.
      let isMerePicture = node.tag == .noscript && tree.isBlank(index)
      if isMerePicture { roles[index] = .unknown }
    }
  }

  /// A link within the page that shows only a sign, such as `¶` or `#`.
  private func isPermalink(_ index: Int) -> Bool {
    let longestSign = 8
    guard tree[index].tag == .a, tree[index].end == index + 2 else { return false }
    let text = tree.text[tree[index + 1].text]
    guard (1...longestSign).contains(text.count) else { return false }
    return tree[index].attributes["href"]?.hasPrefix("#") == true
      && !String(utf8: text).contains { $0.isLetter || $0.isNumber }
  }

  private mutating func findBlocks() {
    var shapes = Array(repeating: TableShape(), count: tree.nodes.count)
    for index in tree.nodes.indices.dropFirst().reversed() {
      let node = tree[index]
      if roles[index] == .caption { isBlock[index] = true }
      // A tooltip or a menu that is folded away does not break its line.
      if isBlock[index], roles[index] != .hidden { isBlock[node.parent] = true }
      if node.tag == .table { isDataTable[index] = shapes[index].holdsData }
      shapes[node.parent].add(shapes[index], within: node.tag)
    }
  }
}

/// What is within an element, as far as it tells what a table is for.
private struct TableShape {
  private var rows = 0
  private var cells = 0
  /// Paragraphs and line breaks.
  private var breaks = 0
  private var hasHeaderCell = false
  private var hasPartOfPage = false

  var holdsData: Bool {
    let isGrid = rows > 1 && cells > rows
    return isGrid && !hasPartOfPage && (hasHeaderCell || breaks <= 2 * cells)
  }

  mutating func add(_ inner: TableShape, within tag: Tag) {
    rows += inner.rows + (tag == .tr ? 1 : 0)
    cells += inner.cells + (tag.isCell ? 1 : 0)
    breaks += inner.breaks + (tag == .p || tag == .br ? 1 : 0)
    if inner.hasHeaderCell || tag == .th { hasHeaderCell = true }
    if inner.hasPartOfPage || tag == .table || tag == .h1 || tag == .h2 { hasPartOfPage = true }
  }
}
