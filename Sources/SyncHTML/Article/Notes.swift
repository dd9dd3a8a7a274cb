import SyncCore

/// An article's footnotes: what is named so, and what the marks in its prose lead to.
///
/// They are short, full of links and often in a footer, so all that removes furniture would remove them.
struct Notes {
  /// In bytes, as `[123]` has.
  private static let longestMark = 8
  /// A mark that leads to more is a link to a chapter.
  private static let longestNote = 3000

  /// In the order of the page, and none within another.
  private(set) var elements: [Int] = []
  /// For each node, whether it is a note or within one.
  private(set) var contains: [Bool]

  init(of roots: [Int], in outline: Outline) {
    let tree = outline.tree
    let named = roots.flatMap(tree.extent).filter {
      outline.layout.roles[$0] == .note && outline.layout.isBlock[$0]
    }
    contains = Array(repeating: false, count: tree.nodes.count)
    for element in (named + Self.linked(from: roots, in: outline)).sorted() where !contains[element]
    {
      elements.append(element)
      for index in tree.extent(of: element) { contains[index] = true }
    }
  }

  /// The roots, and the notes that are outside of them.
  func added(to roots: [Int], in tree: PageTree) -> [Int] {
    var end = 0
    return (roots + elements).sorted().filter { index in
      guard index >= end else { return false }
      end = tree[index].end
      return true
    }
  }

  private static func linked(from roots: [Int], in outline: Outline) -> [Int] {
    let tree = outline.tree
    var marks: [String: Int] = [:]
    for passage in roots.flatMap(outline.survey.passages(of:)) where passage.isProse {
      for link in passage.nodes where tree[link].tag == .a && isMark(link, in: tree) {
        guard let (page, name) = tree[link].attributes["href"]?.cut(at: "#"), let name else {
          continue
        }
        // Some sites give their own address in full, but so does a link to another page.
        if page.isEmpty || ["fn", "ftn", "note"].contains(where: name.contains) {
          marks[name] = link
        }
      }
    }
    guard !marks.isEmpty else { return [] }
    return tree.nodes.indices.compactMap { target in
      let name = tree[target].attributes["id"] ?? tree[target].attributes["name"]
      guard let mark = name.flatMap({ marks.removeValue(forKey: $0) }) else { return nil }
      return note(at: target, after: mark, in: outline)
    }
  }

  private static func isMark(_ link: Int, in tree: PageTree) -> Bool {
    guard tree.extent(of: link).count <= longestMark,
      let text = tree.line(of: tree.extent(of: link)),
      text.utf8.count <= longestMark
    else { return false }
    return text.count { $0.isLetter } <= 1
  }

  /// An item comes with its list, which gives it its number.
  private static func note(at target: Int, after mark: Int, in outline: Outline) -> Int? {
    let tree = outline.tree
    let way = [target] + tree.ancestors(of: target).prefix { $0 > mark }
    guard target > mark, !way.contains(where: { outline.layout.roles[$0].isLastResort }),
      let block = way.first(where: { outline.layout.isBlock[$0] }), !tree[block].tag.isHeading,
      outline.measures[block].length <= longestNote
    else { return nil }
    let list = tree[block].parent
    return [.li, .dt, .dd].contains(tree[block].tag) && list > mark ? list : block
  }
}
