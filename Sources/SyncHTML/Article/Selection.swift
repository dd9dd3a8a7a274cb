/// Finds the parts of a page that hold its article: the element with the best score, those around
/// it that go on in the same way, and the lead that stands between them and the title.
struct Selection {
  /// The share of the best score from which a neighbour belongs to the best element.
  private static let likeness = 0.25
  private static let mostLinks = 0.3
  /// The search goes outwards while this much of the prose that it has passed is the article's.
  private static let leastShare = 0.6
  /// A title that has more passages than this before the text is not right above it.
  private static let longestLead = 40

  private let survey: Survey
  private let scores: Scores
  private let title: Passage?
  private let best: Int
  private var tree: PageTree { survey.tree }

  init(around best: Int, under title: Passage?, in survey: Survey, by scores: Scores) {
    self.survey = survey
    self.scores = scores
    self.title = title
    self.best = best
  }

  /// In the order of the page, and none within another.
  var roots: [Int] {
    let body = body
    return lead(before: body.first ?? best) + body
  }

  private var body: [Int] {
    let form = usualForm(of: best)
    var roots = [best]
    var selectedWorth = scores.worths[best]
    var current = best
    var isNextToBest = true
    for parent in tree.ancestors(of: best) {
      let isEnclosed = scores.isForeign[current] || tree[current].tag == .article
      guard !isEnclosed, selectedWorth >= Self.leastShare * scores.worths[current] else { break }
      let siblings = tree.children(of: parent).filter { $0 != current && mayBeText($0) }
      if isPart(current, of: parent, beside: siblings) {
        roots = [parent]
        selectedWorth = scores.worths[parent]
      } else {
        let like = siblings.filter { sibling in
          (form != nil && usualForm(of: sibling) == form) || (isNextToBest && isWeighty(sibling))
        }
        let added = children(of: parent, spanning: like, and: current)
        roots += added
        selectedWorth = added.reduce(selectedWorth) { $0 + scores.worths[$1] }
      }
      if !siblings.isEmpty { isNextToBest = false }
      current = parent
    }
    return roots.sorted()
  }

  private func mayBeText(_ index: Int) -> Bool {
    !scores.isForeign[index] && scores.worths[index] > 0 && tree[index].tag != .article
      && survey.layout.roles[index] != .caption
      && scores.measures[index].linkDensity < Self.mostLinks
  }

  private func isWeighty(_ index: Int) -> Bool {
    if tree[index].tag == .p, survey.passages(of: index).contains(where: \.isProse) { return true }
    return scores.scores[index] >= Self.likeness * scores.scores[best]
  }

  /// Some children, and whatever stands between them and another, such as pictures.
  private func children(of parent: Int, spanning some: [Int], and other: Int) -> [Int] {
    guard let first = some.first, let last = some.last else { return [] }
    let span = min(first, other)...max(last, other)
    return tree.children(of: parent).filter {
      span.contains($0) && $0 != other && !scores.isForeign[$0]
    }
  }

  // MARK: Sections

  /// Whether an element is a list or the like, or one section of a longer text.
  private func isPart(_ index: Int, of parent: Int, beside siblings: [Int]) -> Bool {
    if index == best, tree[index].tag.isPartOfText { return true }
    let holdsTitle = title.map { tree.extent(of: index).contains($0.owner) } ?? false
    guard !holdsTitle, let level = openingLevel(of: index) else { return false }
    let name = tree[index].attributes["class"]
    let hasTwin = siblings.contains { sibling in
      tree[sibling].tag == tree[index].tag && tree[sibling].attributes["class"] == name
        && openingLevel(of: sibling) == level
    }
    let isSubsection = openingLevel(of: parent).map { $0 < level } ?? false
    return hasTwin || (isSubsection && mayBeText(parent))
  }

  /// That of the heading with which an element begins.
  private func openingLevel(of index: Int) -> Int? {
    survey.passages(of: index).first.flatMap { tree[$0.owner].tag.headingLevel }
  }

  /// The class that most of an element's prose has, or else that of the element around that.
  private func usualForm(of index: Int) -> String? {
    var worths: [String?: Double] = [:]
    for passage in survey.passages(of: index) where passage.isProse {
      let owner = tree[passage.owner]
      let form = owner.attributes["class"] ?? tree[owner.parent].attributes["class"]
      worths[form, default: 0] += passage.worth
    }
    let total = worths.values.reduce(0, +)
    return worths.first { $0.value > total / 2 }?.key
  }

  // MARK: The lead

  /// The paragraphs and the figures between the title and the text.
  private func lead(before start: Int) -> [Int] {
    guard var index = title?.nodes.upperBound, index < start,
      survey.passages(in: index..<start).count <= Self.longestLead
    else { return [] }
    var lead: [Int] = []
    while index < start {
      let isOutside = tree[index].end <= start
      let isWanted = isOutside && !scores.isForeign[index] && isLead(index)
      if isWanted { lead.append(index) }
      let isDone =
        isWanted
        || (isOutside && (scores.isForeign[index] || survey.layout.roles[index] == .caption))
      index = isDone ? tree[index].end : index + 1
    }
    return lead
  }

  private func isLead(_ index: Int) -> Bool {
    if tree[index].tag == .figure { return true }
    let passages = survey.passages(of: index)
    guard passages.count == 1, let passage = passages.first, mayBeText(index) else { return false }
    return passage.owner == index && passage.endsSentence
      && passage.measure.ownLength >= Passage.proseLength
  }
}
