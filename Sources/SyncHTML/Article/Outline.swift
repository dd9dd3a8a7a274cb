/// How much text each element of a page has, and which elements are foreign to the text around them.
/// Each array has an element for each node, and what is foreign or a caption counts for itself alone.
struct Outline {
  /// What an element with several parts passes on of its score.
  private static let fading = 0.45

  let survey: Survey
  let isForeign: [Bool]
  /// Whether an `h1` is in it, or a heading that repeats the page's title.
  let holdsTitle: [Bool]
  private(set) var measures: [Measure]
  /// The sum for its passages.
  private(set) var worths: [Double]
  /// The same, but it fades on its way up wherever it meets that of others. So it is highest where
  /// most prose stands side by side.
  private(set) var scores: [Double]

  var layout: Layout { survey.layout }
  var tree: PageTree { survey.tree }

  init(_ survey: Survey, titles: StatedTitles) {
    let count = survey.tree.nodes.count
    self.survey = survey
    holdsTitle = Self.nodesWithTitle(in: survey, titles: titles)
    isForeign = Self.foreignNodes(in: survey, holdsTitle: holdsTitle)
    measures = Array(repeating: Measure(), count: count)
    worths = Array(repeating: 0, count: count)
    scores = worths
    sum()
  }

  private mutating func sum() {
    var partCounts = Array(repeating: 0, count: tree.nodes.count)
    for passage in survey.passages {
      measures[passage.owner] += passage.measure
      worths[passage.owner] += passage.worth
      scores[passage.owner] += passage.worth
      partCounts[passage.owner] += 1
    }
    for index in tree.nodes.indices.dropFirst().reversed() where measures[index].length > 0 {
      guard !isForeign[index], layout.roles[index] != .caption else { continue }
      let node = tree[index]
      let fades = partCounts[index] > 1 && !node.tag.isPartOfText
      measures[node.parent] += measures[index]
      worths[node.parent] += worths[index]
      scores[node.parent] += scores[index] * (fades ? Self.fading : 1)
      partCounts[node.parent] += 1
    }
  }

  private static func nodesWithTitle(in survey: Survey, titles: StatedTitles) -> [Bool] {
    let tree = survey.tree
    var holdsTitle = tree.nodes.map { $0.tag == .h1 }
    for passage in survey.passages where tree[passage.owner].tag.isHeading {
      if titles.match(passage, in: survey) { holdsTitle[passage.owner] = true }
    }
    for index in tree.nodes.indices.reversed() where holdsTitle[index] {
      holdsTitle[tree[index].parent] = true
    }
    return holdsTitle
  }

  /// Those whose roles set them apart, with two exceptions.
  ///
  /// A wrapper of the whole page may be called `sidebar-layout`, or be hidden until a script shows
  /// it. It is known by holding most of the prose, together with the title or the claim to be the
  /// content. And a wrapper of code may be named for its `toolbar`: it opens with the code, or has little
  /// else.
  private static func foreignNodes(in survey: Survey, holdsTitle: [Bool]) -> [Bool] {
    let tree = survey.tree
    let roles = survey.layout.roles
    var worths = Array(repeating: 0.0, count: tree.nodes.count)
    var holdsClaim = tree.nodes.indices.map(survey.layout.claimsContent)
    var codeLengths = Array(repeating: 0, count: tree.nodes.count)
    var otherLengths = codeLengths
    for passage in survey.passages {
      worths[passage.owner] += passage.worth
      if passage.isCode {
        codeLengths[passage.owner] += passage.measure.length
      } else {
        otherLengths[passage.owner] += passage.measure.length
      }
    }
    for index in tree.nodes.indices.dropFirst().reversed() {
      // A comment makes the same claims as an article, but has no title.
      guard !roles[index].isLastResort || holdsTitle[index] else {
        holdsClaim[index] = false
        continue
      }
      worths[tree[index].parent] += worths[index]
      codeLengths[tree[index].parent] += codeLengths[index]
      otherLengths[tree[index].parent] += otherLengths[index]
      if holdsClaim[index] { holdsClaim[tree[index].parent] = true }
    }
    return tree.nodes.indices.map { index in
      guard roles[index].setsApart else { return false }
      let wrapsPage = (holdsTitle[index] || holdsClaim[index]) && worths[index] > worths[0] / 2
      let isAboutCode =
        survey.passages(of: index).first?.isCode == true
        || otherLengths[index] <= max(codeLengths[index], 2 * Passage.proseLength)
      return !wrapsPage && !(roles[index] == .furniture && codeLengths[index] > 0 && isAboutCode)
    }
  }
}
