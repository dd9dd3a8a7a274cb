import SyncCore

/// Finds the parts of a page that hold its article: the core, what goes on around it in the same
/// way, and the lead that stands between those and the title.
struct Selection {
  /// The search outwards from the core.
  private struct Search {
    var roots: [Int]
    var worth: Double
    /// Whether no other text has been met yet.
    var isNextToCore = true
  }

  /// The share of the core's score from which a neighbour belongs to it.
  private static let likeness = 0.25
  private static let mostLinks = 0.3
  /// The search goes on while this much of the prose that it has passed is the article's.
  private static let leastShare = 0.6
  private static let leastShareOfBody = 0.8
  /// So many children of one kind are the blocks of a page builder.
  private static let leastBlockCount = 4
  /// A title that has more passages than this before the text is not right above it.
  private static let longestLead = 40
  /// In pixels.
  private static let narrowestLeadPicture = 300

  private let outline: Outline
  private let title: Passage?
  private let core: Int
  private var survey: Survey { outline.survey }
  private var tree: PageTree { outline.tree }

  init(around core: Int, under title: Passage?, in outline: Outline) {
    self.outline = outline
    self.title = title
    self.core = core
  }

  /// In the order of the page, and none within another.
  var roots: [Int] {
    let body = body
    return lead(before: body.first ?? core) + body
  }

  private var body: [Int] {
    let usualClass = usualClass(of: core)
    var search = Search(roots: [core], worth: outline.worths[core])
    var current = core
    for parent in tree.ancestors(of: core) {
      let isEnclosed = outline.isForeign[current] || tree[current].tag == .article
      guard !isEnclosed, search.worth >= Self.leastShare * outline.worths[current] else { break }
      widen(&search, from: current, to: parent, usualClass: usualClass)
      current = parent
    }
    return search.roots.sorted()
  }

  /// Takes the parent as a whole, or those of its children that are like the core, or nothing.
  private func widen(_ search: inout Search, from child: Int, to parent: Int, usualClass: Int?) {
    let siblings = tree.children(of: parent).filter { $0 != child && mayBeText($0) }
    let isNextToCore = search.isNextToCore
    if !siblings.isEmpty { search.isNextToCore = false }
    if isBodyOfText(parent, holding: search.worth) || isSection(child, of: parent, beside: siblings)
      || (isNextToCore && isOneBlockOfMany(child, in: parent))
    {
      search.roots = [parent]
      search.worth = outline.worths[parent]
      return
    }
    let like = siblings.filter { sibling in
      let hasSameClass = usualClass != nil && self.usualClass(of: sibling) == usualClass
      return hasSameClass || (isNextToCore && isWeighty(sibling))
    }
    for added in children(of: parent, spanning: like, and: child) {
      search.roots.append(added)
      search.worth += outline.worths[added]
    }
  }

  /// Some children, and whatever stands between them and another, such as pictures.
  private func children(of parent: Int, spanning some: [Int], and other: Int) -> [Int] {
    guard let first = some.first, let last = some.last else { return [] }
    let span = min(first, other)...max(last, other)
    return tree.children(of: parent).filter {
      span.contains($0) && $0 != other && !outline.isForeign[$0]
    }
  }

  // MARK: Parents that are taken whole

  /// Whether it holds a core that is only a list or the like, or is named as the body of a post.
  private func isBodyOfText(_ parent: Int, holding worth: Double) -> Bool {
    if parent == tree[core].parent, tree[core].tag.isPartOfText { return true }
    let roles = outline.layout.roles
    let isNamedSo =
      roles[parent] == .content && roles[core] != .content && tree[parent].tag != .main
    let hasLittleElse = mayBeText(parent) && worth >= Self.leastShareOfBody * outline.worths[parent]
    return isNamedSo && hasLittleElse && !outline.holdsTitle[parent]
  }

  private func isSection(_ index: Int, of parent: Int, beside siblings: [Int]) -> Bool {
    guard !holdsTitle(index), let level = openingLevel(of: index) else { return false }
    // Beside the title, a box with a heading may be anything.
    let hasTwin = siblings.contains { sibling in
      openingLevel(of: sibling) == level
        && (isOfSameKind(sibling, as: index) || (title != nil && !holdsTitle(parent)))
    }
    let isSubsection = openingLevel(of: parent).map { $0 < level } ?? false
    return hasTwin || (isSubsection && mayBeText(parent))
  }

  private func holdsTitle(_ index: Int) -> Bool {
    title.map { tree.extent(of: index).contains($0.owner) } ?? false
  }

  private func isOneBlockOfMany(_ index: Int, in parent: Int) -> Bool {
    guard firstClass(of: index) != nil, tree[parent].tag != .body, mayBeText(parent) else {
      return false
    }
    return tree.children(of: parent).count { isOfSameKind($0, as: index) } >= Self.leastBlockCount
  }

  private func isOfSameKind(_ index: Int, as other: Int) -> Bool {
    tree[index].tag == tree[other].tag && firstClass(of: index) == firstClass(of: other)
  }

  private func firstClass(of index: Int) -> String? {
    let longest = 100
    return tree[index].attributes["class"].map {
      String(utf8: $0.utf8.prefix(longest).prefix { !$0.isBlank })
    }
  }

  /// That of the heading with which an element begins.
  private func openingLevel(of index: Int) -> Int? {
    survey.passages(of: index).first.flatMap { tree[$0.owner].tag.headingLevel }
  }

  // MARK: Siblings that are like the core

  private func mayBeText(_ index: Int) -> Bool {
    !isApart(index) && outline.worths[index] > 0 && tree[index].tag != .article
      && outline.measures[index].linkDensity < Self.mostLinks
  }

  private func isApart(_ index: Int) -> Bool {
    outline.isForeign[index] || outline.layout.roles[index] == .caption
  }

  private func isWeighty(_ index: Int) -> Bool {
    if tree[index].tag == .p, survey.passages(of: index).contains(where: \.isProse) { return true }
    let score = outline.scores[index] * (1 - outline.measures[index].linkDensity)
    return score >= Self.likeness * outline.scores[core]
  }

  /// A checksum of the class that most of an element's prose has, or else the element around that.
  private func usualClass(of index: Int) -> Int? {
    var worths: [Int?: Double] = [:]
    for passage in survey.passages(of: index) where passage.isProse {
      let owner = tree[passage.owner]
      let name = owner.attributes["class"] ?? tree[owner.parent].attributes["class"]
      worths[name.map { Checksum($0).value }, default: 0] += passage.worth
    }
    let total = worths.values.reduce(0, +)
    return worths.first { $0.value > total / 2 }?.key
  }

  // MARK: The lead

  /// The paragraphs and the pictures between the title and the text.
  private func lead(before start: Int) -> [Int] {
    guard var index = title?.nodes.upperBound, index < start,
      survey.passages(in: index..<start).count <= Self.longestLead
    else { return [] }
    var lead: [Int] = []
    while index < start {
      let holdsText = tree[index].end > start
      let isWanted = !holdsText && !outline.isForeign[index] && isLead(index)
      if isWanted { lead.append(index) }
      let isEntered = holdsText || (!isWanted && !isApart(index))
      index = isEntered ? index + 1 : tree[index].end
    }
    return lead
  }

  private func isLead(_ index: Int) -> Bool {
    let node = tree[index]
    if node.tag == .figure { return true }
    if node.tag == .img, let width = node.attributes["width"].flatMap({ Int($0) }) {
      return width >= Self.narrowestLeadPicture
    }
    let passages = survey.passages(of: index)
    guard passages.count == 1, let passage = passages.first, mayBeText(index) else { return false }
    return passage.owner == index && passage.endsSentence
      && passage.measure.ownLength >= Passage.proseLength
  }
}
