import SyncCore

/// A page's text, cut into passages and measured.
struct Survey {
  /// What a node takes over from its ancestors.
  private struct Context {
    var owner = 0
    /// In a link, or in furniture within a line.
    var countsAsLink = false
    var isInCode = false
    var isPreformatted = false
    var isUnread = false
  }

  let layout: Layout
  /// In the order of the page.
  private(set) var passages: [Passage] = []

  var tree: PageTree { layout.tree }

  init(_ layout: Layout) {
    self.layout = layout
    findPassages()
    for index in passages.indices {
      let end = tree[passages[index].nodes.upperBound - 1].text.upperBound
      passages[index].endsSentence = tree.text[..<end].endsSentence
    }
  }

  /// Those that begin within some nodes.
  func passages(in nodes: Range<Int>) -> ArraySlice<Passage> {
    passages[firstPassage(from: nodes.lowerBound)..<firstPassage(from: nodes.upperBound)]
  }

  func passages(of index: Int) -> ArraySlice<Passage> { passages(in: tree.extent(of: index)) }

  /// Its text, on one line.
  func line(of passage: Passage) -> String? {
    tree.line(of: passage.nodes, without: layout.isHidden)
  }

  private func firstPassage(from node: Int) -> Int {
    var range = passages.indices
    while !range.isEmpty {
      let middle = range.lowerBound + range.count / 2
      let isBefore = passages[middle].nodes.lowerBound < node
      range = isBefore ? (middle + 1)..<range.upperBound : range.lowerBound..<middle
    }
    return range.lowerBound
  }

  private mutating func findPassages() {
    var contexts = Array(repeating: Context(), count: tree.nodes.count)
    var hasBlockBegun = true
    for index in tree.nodes.indices.dropFirst() {
      let node = tree[index]
      let context = contexts[node.parent]
      guard node.tag == .text else {
        contexts[index] = self.context(of: index, within: context)
        if contexts[index].owner == index { hasBlockBegun = true }
        continue
      }
      let measure = measure(tree.text[node.text], in: context)
      guard measure.length > 0 else { continue }
      let isNew = hasBlockBegun || passages.last?.owner != context.owner
      var passage =
        isNew ? Passage(owner: context.owner, nodes: index..<index) : passages.removeLast()
      passage.measure += measure
      passage.isCode = context.isPreformatted
      passage.nodes = passage.nodes.lowerBound..<(index + 1)
      passages.append(passage)
      hasBlockBegun = false
    }
  }

  private func measure(_ text: ArraySlice<UInt8>, in context: Context) -> Measure {
    let length = context.isUnread ? 0 : text.readingLength
    guard length > 0, context.countsAsLink else { return Measure(length: length) }
    // An address that is spelled out is there to be read.
    let isAddress = ["http", "www."].contains { text.trimmed.starts(with: $0.utf8) }
    return Measure(length: length, linkLength: isAddress ? 0 : length)
  }

  private func context(of index: Int, within outer: Context) -> Context {
    let node = tree[index]
    var context = outer
    if node.tag == .title { context.isUnread = true }
    if node.tag == .pre { context.isPreformatted = true }
    if node.tag.isCode { context.isInCode = true }
    if node.tag == .a, !context.isInCode, leadsAway(index, from: context) {
      context.countsAsLink = true
    }
    if layout.isBlock[index] {
      // A row is read as a whole, however short its cells.
      if !layout.isDataCell(index) { context.owner = index }
    } else if layout.roles[index] == .hidden {
      context.isUnread = true
    } else if layout.roles[index].setsApart {
      context.countsAsLink = true
    }
    return context
  }

  /// A heading often links to itself.
  private func leadsAway(_ link: Int, from context: Context) -> Bool {
    guard let address = tree[link].attributes["href"] else { return false }
    let isOfHeading = tree[context.owner].tag.isHeading || layout.isBlock[link]
    return !(isOfHeading && address.containsByte { $0 == "#" })
  }
}
