import SyncCore

/// The elements and the text of a page, in one array and in the order of the page.
///
/// A node's descendants follow it directly. So a loop forwards meets parents first, a loop backwards
/// meets children first, and nothing needs recursion. The first node stands for the whole page.
struct PageTree {
  struct Node {
    let tag: Tag
    /// The first node is its own parent.
    let parent: Int
    /// The index after its last descendant.
    var end: Int
    var attributes: [Attribute] = []
    /// For text: where it is in the tree's `text`.
    var text = 0..<0
  }

  /// Old pages leave hundreds of elements open.
  private static let depthLimit = 1000

  let nodes: [Node]
  /// In UTF-8.
  let text: [UInt8]

  /// Takes UTF-8 that may be invalid.
  init(_ page: [UInt8]) throws {
    let builder = Builder()
    let markup = try PageTrimmer.trimmed(page)
    try SAXParser.parse(html: ArraySlice(markup.utf8), depthLimit: Self.depthLimit, with: builder)
    builder.closeAll()
    nodes = builder.nodes
    text = builder.text
  }

  subscript(index: Int) -> Node { nodes[index] }

  /// A node and its descendants.
  func extent(of index: Int) -> Range<Int> { index..<nodes[index].end }

  func children(of index: Int) -> some Sequence<Int> {
    sequence(first: index + 1) { nodes[$0].end }.prefix { $0 < nodes[index].end }
  }

  /// The nearest first.
  func ancestors(of index: Int) -> some Sequence<Int> {
    sequence(first: index) { $0 == 0 ? nil : nodes[$0].parent }.dropFirst()
  }

  /// For each node, whether there is any text or picture in it.
  var nodesWithContent: [Bool] {
    var hasContent = nodes.map { $0.tag == .img || !text[$0.text].allSatisfy(\.isBlank) }
    for index in nodes.indices.reversed() where hasContent[index] {
      hasContent[nodes[index].parent] = true
    }
    return hasContent
  }

  /// Whether an element is small, and has no text.
  func isBlank(_ index: Int) -> Bool {
    let mostNodes = 50
    let nodes = nodes[extent(of: index)]
    return nodes.count <= mostNodes && nodes.allSatisfy { text[$0.text].allSatisfy(\.isBlank) }
  }

  /// The text of some nodes, on one line.
  func line(of range: Range<Int>, without isLeftOut: (Int) -> Bool = { _ in false }) -> String? {
    var writer = TextWriter()
    var index = range.lowerBound
    while index < range.upperBound {
      let node = nodes[index]
      if node.tag == .br || node.tag.isBlock { writer.addSpace() }
      writer.write(text, in: node.text, keepsWhiteSpace: false)
      index = isLeftOut(index) ? node.end : index + 1
    }
    return writer.text
  }
}

private final class Builder: MarkupHandler {
  private(set) var nodes = [PageTree.Node(tag: .html, parent: 0, end: 1)]
  private(set) var text: [UInt8] = []
  /// The innermost open element.
  private var current = 0

  func start(_ name: String, attributes: [Attribute]) {
    let index = nodes.count
    nodes.append(
      PageTree.Node(tag: Tag(named: name), parent: current, end: index + 1, attributes: attributes))
    current = index
  }

  func end(_ name: String) {
    nodes[current].end = nodes.count
    current = nodes[current].parent
  }

  func text(_ bytes: UnsafeBufferPointer<UInt8>) {
    let last = nodes.count - 1
    let continuesText = nodes[last].tag == .text && nodes[last].parent == current
    let start = continuesText ? nodes[last].text.lowerBound : text.count
    if !continuesText { nodes.append(PageTree.Node(tag: .text, parent: current, end: last + 2)) }
    text += bytes
    nodes[nodes.count - 1].text = start..<text.count
  }

  func closeAll() {
    while current != 0 { end("") }
    nodes[0].end = nodes.count
  }
}
