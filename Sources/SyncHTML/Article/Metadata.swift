import SyncCore

/// What a page states about itself, apart from its text.
struct Metadata {
  private static let longestAuthor = 100
  /// A byline with more nodes is a box about the author.
  private static let largestByline = 30
  private static let marksOfAuthor = ["author", "p-author", "author-name", "byline"]

  /// That of the `title` element.
  let title: String?
  /// From which its links count, as it is written.
  private(set) var base: String?
  private var values: [String: String] = [:]

  init(_ tree: PageTree) {
    title = tree.nodes.firstIndex { $0.tag == .title }.flatMap {
      tree.line(of: tree.extent(of: $0))
    }
    for node in tree.nodes {
      switch node.tag {
      case .base where base == nil: base = node.attributes["href"]
      case .meta:
        guard let name = (node.attributes["property"] ?? node.attributes["name"])?.asciiLowercased,
          values[name] == nil
        else { continue }
        values[name] = node.attributes["content"]
      default: break
      }
    }
  }

  /// The content of a `meta` element, by its name in lower case.
  subscript(name: String) -> String? { values[name].flatMap(PlainText.line(decoding:)) }

  /// The one that a `meta` element names, or else the first that is marked as such in the page.
  func author(in layout: Layout) -> String? {
    let stated = ["author", "article:author", "dc.creator"].compactMap { self[$0] }
    return stated.first(where: Self.isName) ?? Self.markedAuthor(in: layout)
  }

  private static func markedAuthor(in layout: Layout) -> String? {
    let tree = layout.tree
    var index = 0
    while index < tree.nodes.count {
      let extent = tree.extent(of: index)
      if extent.count <= largestByline, mayMarkAuthor(index, in: layout), marksAuthor(tree[index]) {
        // A byline often has the date too, and the name in a link.
        let link = extent.first { tree[$0].tag == .a && !tree.isBlank($0) }
        let text = tree.line(of: tree.extent(of: link ?? index), without: layout.isHidden)
        if let text, isName(text) {
          return text.after(prefix: "By ") ?? text.after(prefix: "by ") ?? text
        }
      }
      index = layout.roles[index] == .discussion ? extent.upperBound : index + 1
    }
    return nil
  }

  private static func mayMarkAuthor(_ index: Int, in layout: Layout) -> Bool {
    layout.roles[index] == .furniture
      || layout.tree[index].attributes.contains { $0.name == "rel" || $0.name == "itemprop" }
  }

  private static func marksAuthor(_ node: PageTree.Node) -> Bool {
    node.attributes.contains { attribute in
      ["rel", "itemprop", "class"].contains(attribute.name)
        && attribute.value.words.contains(where: marksOfAuthor.contains)
    }
  }

  private static func isName(_ text: String) -> Bool {
    text.utf8.count <= longestAuthor && !text.hasPrefix("http")
  }
}
