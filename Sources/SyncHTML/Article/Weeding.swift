/// Takes out of the selected elements what does not belong to their text.
struct Weeding {
  private static let mostLinksInBlock = 0.5
  private static let mostLinksInPassage = 0.8
  /// An article with more links than this is about them.
  private static let linksOfCollection = 0.35
  /// Short lines at an end that are more than this share of the text are the text, as in a poem.
  private static let mostTrimmedShare = 0.25
  /// As "[edit source]" is, beside a heading.
  private static let longestLabel = 30
  /// Code may come under a bar of links.
  private static let mostPassagesBeforeCode = 8
  /// What is left in a page where a script would have put an advert.
  private static let labelsOfAdverts: Set = [
    "advertisement", "advert", "anzeige", "publicité", "publicidad", "publicidade", "pubblicità",
  ]

  private let outline: Outline
  private let notes: Notes
  private let keepsLinks: Bool
  private var survey: Survey { outline.survey }
  private var tree: PageTree { survey.tree }
  /// For each node, whether it is left out.
  private(set) var isDropped: [Bool]
  /// The passages that stay, without captions and notes.
  private var passages: [Passage] = []

  init(_ roots: [Int], sparing notes: Notes, under title: Passage?, in outline: Outline) {
    self.outline = outline
    self.notes = notes
    isDropped = Array(repeating: false, count: outline.tree.nodes.count)
    let measure = roots.filter { !notes.contains[$0] }.reduce(into: Measure()) {
      $0 += outline.measures[$1]
    }
    keepsLinks = measure.linkDensity > Self.linksOfCollection
    for root in roots { weed(root) }
    spareNotes(within: Set(roots))
    if let title { dropThrough(title) }
    dropCopyOfLead()
    trimEnds()
  }

  // MARK: Blocks

  private mutating func weed(_ root: Int) {
    var captionNodes: Set<Int> = []
    var endOfTable = 0
    for index in tree.extent(of: root).dropFirst() {
      let parent = tree[index].parent
      if survey.layout.roles[index] == .caption || captionNodes.contains(parent) {
        captionNodes.insert(index)
      }
      if survey.layout.isDataTable[index] { endOfTable = max(endOfTable, tree[index].end) }
      if notes.contains[index] {
        let isBoxOfFurniture = tree[index].tag == .div && survey.layout.roles[index] == .furniture
        isDropped[index] =
          survey.layout.isHidden(index)
          || (notes.contains[parent] && (isDropped[parent] || isBoxOfFurniture))
      } else {
        isDropped[index] =
          isDropped[parent] || isForeign(index) || (index >= endOfTable && isMenu(index))
      }
    }
    for passage in survey.passages(of: root) {
      guard !isDropped[passage.owner], !captionNodes.contains(passage.owner),
        !notes.contains[passage.owner]
      else { continue }
      if isMereLink(passage) || isLabelOfHeading(passage) || isLabelOfAdvert(passage) {
        drop(passage)
      } else {
        passages.append(passage)
      }
    }
  }

  /// A footer that holds notes stays, with nothing else in it.
  private mutating func spareNotes(within roots: Set<Int>) {
    for note in notes.elements where !roots.contains(note) {
      let wrappers = Array(tree.ancestors(of: note).prefix { [isDropped] in isDropped[$0] })
      guard !wrappers.contains(where: { survey.layout.roles[$0].isLastResort }) else { continue }
      for wrapper in wrappers { isDropped[wrapper] = false }
    }
  }

  /// Within a line, it may be a name or a date that the sentence needs.
  private func isForeign(_ index: Int) -> Bool {
    guard outline.isForeign[index] else { return false }
    return survey.layout.isBlock[index] || survey.layout.isHidden(index)
      || tree[tree[index].parent].tag.isHeading
  }

  /// A paragraph or a heading is judged as a passage, and an item or a term with its list.
  private func isMenu(_ index: Int) -> Bool {
    let tag = tree[index].tag
    guard !keepsLinks, survey.layout.isBlock[index], !tag.isHeading, ![.p, .li, .dt].contains(tag)
    else {
      return false
    }
    let measure = outline.measures[index]
    return measure.linkDensity > Self.mostLinksInBlock
      && outline.worths[index] < Double(measure.length) / 4 && !isHeadingWithLabel(index)
      && !survey.passages(of: index).prefix(Self.mostPassagesBeforeCode).contains(where: \.isCode)
  }

  /// Whether it holds a heading and a short link, and no more.
  private func isHeadingWithLabel(_ index: Int) -> Bool {
    let passages = survey.passages(of: index)
    guard passages.count == 2, let heading = passages.first, let label = passages.last else {
      return false
    }
    return tree[heading.owner].tag.isHeading && heading.measure.linkLength == 0
      && tree[label.owner].tag != .p && label.measure.length <= Self.longestLabel
      && label.measure.linkDensity > Self.mostLinksInBlock
  }

  private func isLabelOfHeading(_ passage: Passage) -> Bool {
    !keepsLinks && !tree[passage.owner].tag.isHeading
      && [passage.owner, tree[passage.owner].parent].contains(where: isHeadingWithLabel)
  }

  private func isLabelOfAdvert(_ passage: Passage) -> Bool {
    passage.measure.length <= Self.longestLabel && !tree[passage.owner].tag.isHeading
      && !isStructured(passage)
      && Self.labelsOfAdverts.contains(tree.line(of: passage.nodes)?.lowercased() ?? "")
  }

  /// As in "Read more: …".
  private func isMereLink(_ passage: Passage) -> Bool {
    !keepsLinks && passage.measure.linkDensity > Self.mostLinksInPassage && !passage.isProse
      && !isStructured(passage) && !isHeadingOfSection(passage)
  }

  /// As opposed to that of a teaser, which has a box of its own.
  private func isHeadingOfSection(_ passage: Passage) -> Bool {
    let heading = tree[passage.owner]
    guard heading.tag == .h2 || heading.tag == .h3,
      let next = survey.passages(in: heading.end..<tree[heading.parent].end).first
    else { return false }
    return next.isProse && tree[next.owner].parent == heading.parent
  }

  private func isStructured(_ passage: Passage) -> Bool {
    let tags: [Tag] = [.li, .tr, .dd, .dt, .blockquote]
    let owner = tree[passage.owner]
    return passage.isCode || tags.contains(owner.tag) || tags.contains(tree[owner.parent].tag)
      || tree[tree[passage.nodes.upperBound - 1].parent].tag == .code
  }

  // MARK: The ends

  /// What stands above the title is the site's, unless it is much.
  private mutating func dropThrough(_ title: Passage) {
    let above = passages.prefix { $0.nodes.lowerBound < title.nodes.lowerBound }
    if above.count(where: \.isProse) < 2 || isLittle(above) {
      for passage in above { drop(passage) }
      passages.removeFirst(above.count)
    }
    drop(title)
    passages.removeAll { $0.nodes == title.nodes }
  }

  /// A page may have its lead in one box for small screens, and in another for large ones.
  private mutating func dropCopyOfLead() {
    let prose = passages.filter(\.isProse)
    guard let lead = prose.first, let copy = prose.dropFirst().first, !isStructured(copy),
      tree[lead.owner].parent != tree[copy.owner].parent,
      tree.line(of: lead.nodes) == tree.line(of: copy.nodes)
    else { return }
    drop(copy)
  }

  /// Labels, dates and the like at either end; and headings that have lost what they stood over.
  private mutating func trimEnds() {
    let isBody = passages.map { $0.isProse || isStructured($0) }
    guard let first = isBody.firstIndex(of: true), let last = isBody.lastIndex(of: true) else {
      return
    }
    let labels = passages[..<first].filter { !tree[$0.owner].tag.isHeading }
    for end in [labels[...], passages[(last + 1)...]] where isLittle(end) {
      for passage in end where !isHeadingOfNotes(passage) { drop(passage) }
    }
  }

  private func isHeadingOfNotes(_ passage: Passage) -> Bool {
    let next = survey.passages(in: passage.nodes.upperBound..<tree.nodes.count).first
    return tree[passage.owner].tag.isHeading && next.map { notes.contains[$0.owner] } == true
  }

  private func isLittle(_ some: ArraySlice<Passage>) -> Bool {
    func length(of passages: ArraySlice<Passage>) -> Double {
      Double(passages.reduce(0) { $0 + $1.measure.length })
    }
    return length(of: some)
      <= max(Double(Passage.proseLength), Self.mostTrimmedShare * length(of: passages[...]))
  }

  /// Its pictures stay.
  private mutating func drop(_ passage: Passage) {
    for index in passage.nodes where tree[index].tag == .text { isDropped[index] = true }
  }
}
