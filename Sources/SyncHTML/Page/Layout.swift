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
    findDataTables()
    findRoles()
    findBlocks()
  }

  func isHidden(_ index: Int) -> Bool { roles[index] == .hidden }

  /// Whether it says that it is an article, or the page's content.
  func claimsContent(_ index: Int) -> Bool {
    roles[index] == .content || tree[index].tag == .article
  }

  /// Whether it is a cell of a table of data.
  func isDataCell(_ index: Int) -> Bool { tree[index].tag.isCell && isInGrid(index) }

  /// Whether it is a cell or a row of a table of data, or stands around its rows.
  private func isInGrid(_ index: Int) -> Bool {
    let ancestors = tree.ancestors(of: index).prefix(4)
    let nearest = ancestors.first { tree[$0].tag == .table || tree[$0].tag.isCell }
    return nearest.map { isDataTable[$0] } ?? false
  }

  private mutating func findDataTables() {
    var shapes = Array(repeating: TableShape(), count: tree.nodes.count)
    for index in tree.nodes.indices.dropFirst().reversed() {
      let node = tree[index]
      if node.tag == .table { isDataTable[index] = shapes[index].holdsData }
      shapes[node.parent].add(shapes[index], within: node.tag)
    }
  }

  private mutating func findRoles() {
    var reader = RoleReader(tree)
    var endOfCode = 0
    let hasContent = tree.nodesWithContent
    for (index, node) in tree.nodes.enumerated() where node.tag != .text && hasContent[index] {
      let role = index < endOfCode ? reader.roleWithinCode(of: index) : reader.role(of: index)
      if node.tag.isCode { endOfCode = max(endOfCode, node.end) }
      // A cell with the class `date` or `comment` is named for its column.
      let isNamedForData = role != .unknown && role != .hidden && isInGrid(index)
      if !isNamedForData { roles[index] = role }
    }
  }

  private mutating func findBlocks() {
    for index in tree.nodes.indices.dropFirst().reversed() {
      if roles[index] == .caption { isBlock[index] = true }
      // A tooltip or a menu that is folded away does not break its line.
      if isBlock[index], roles[index] != .hidden { isBlock[tree[index].parent] = true }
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
