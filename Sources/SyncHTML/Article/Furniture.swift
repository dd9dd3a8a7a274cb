extension Survey {
  /// For each node, whether it is really no part of the text that it stands in.
  ///
  /// A wrapper of the whole page may be called `sidebar-layout`, or be hidden until a script shows
  /// it. It is known by holding most of the prose, together with the title or the claim to be the
  /// content.
  var foreignNodes: [Bool] {
    var worths = Array(repeating: 0.0, count: tree.nodes.count)
    var holdsTitle = tree.nodes.map { $0.tag == .h1 }
    var holdsClaim = tree.nodes.indices.map {
      layout.roles[$0] == .content || tree[$0].tag == .article
    }
    for passage in passages { worths[passage.owner] += passage.worth }
    for index in tree.nodes.indices.dropFirst().reversed() {
      // A comment makes the same claims as an article, but has no title.
      guard layout.roles[index] < .discussion || holdsTitle[index] else {
        holdsClaim[index] = false
        continue
      }
      let parent = tree[index].parent
      worths[parent] += worths[index]
      if holdsTitle[index] { holdsTitle[parent] = true }
      if holdsClaim[index] { holdsClaim[parent] = true }
    }
    return tree.nodes.indices.map { index in
      let isWrapper = (holdsTitle[index] || holdsClaim[index]) && worths[index] > worths[0] / 2
      return layout.roles[index].isForeign && !isWrapper
    }
  }
}
