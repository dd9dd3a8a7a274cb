/// How likely each element is to be the one that holds the article.
///
/// The worth of each passage rises to its ancestors, and fades wherever it meets that of others. So
/// the highest score is where most prose stands side by side. Nothing rises out of furniture, but
/// what is in it still competes, at a discount: its name may be wrong.
struct Scores {
  /// What an element with several parts passes on to its parent.
  private static let fading = 0.45
  /// What is left of a score for each piece of furniture that it is in.
  private static let doubt = 0.2
  private static let trustInClaims = 1.3
  /// Comments and hidden text never score more than a few sentences, however long they are.
  private static let ceiling = 200.0
  /// Less than a sentence is no article. Nor is a footer's few, where there is nothing else.
  private static let leastScore = 40.0
  private static let leastScoreInDoubt = 100.0

  // These have an element for each node. What is in furniture or a caption counts for that alone.
  private(set) var measures: [Measure]
  private(set) var worths: [Double]
  private(set) var scores: [Double]
  /// Whether it is no part of the text that it stands in.
  let isForeign: [Bool]
  /// Nil if the page has no article.
  private(set) var best: Int?

  init(_ survey: Survey) {
    let count = survey.tree.nodes.count
    measures = Array(repeating: Measure(), count: count)
    worths = Array(repeating: 0, count: count)
    scores = worths
    isForeign = survey.foreignNodes
    sum(survey)
    findBest(survey.layout)
  }

  private mutating func sum(_ survey: Survey) {
    let tree = survey.tree
    var partCounts = Array(repeating: 0, count: tree.nodes.count)
    for passage in survey.passages {
      measures[passage.owner] += passage.measure
      worths[passage.owner] += passage.worth
      scores[passage.owner] += passage.worth
      partCounts[passage.owner] += 1
    }
    for index in tree.nodes.indices.dropFirst().reversed() where measures[index].length > 0 {
      guard !isForeign[index], survey.layout.roles[index] != .caption else { continue }
      let node = tree[index]
      let fades = partCounts[index] > 1 && !node.tag.isPartOfText
      measures[node.parent] += measures[index]
      worths[node.parent] += worths[index]
      scores[node.parent] += scores[index] * (fades ? Self.fading : 1)
      partCounts[node.parent] += 1
    }
  }

  private mutating func findBest(_ layout: Layout) {
    let tree = layout.tree
    var trust = Array(repeating: 1.0, count: tree.nodes.count)
    var isCapped = Array(repeating: false, count: tree.nodes.count)
    var highest = 0.0
    for (index, node) in tree.nodes.enumerated() {
      let role = layout.roles[index]
      trust[index] = trust[node.parent] * (isForeign[index] ? Self.doubt : 1)
      isCapped[index] = isCapped[node.parent] || (isForeign[index] && role >= .discussion)
      var score = scores[index] * trust[index] * (1 - measures[index].linkDensity)
      if role == .content || node.tag == .article { score *= Self.trustInClaims }
      if isCapped[index] { score = Self.ceiling * score / (score + Self.ceiling) }
      scores[index] = score
      let least = trust[index] < 1 ? Self.leastScoreInDoubt : Self.leastScore
      guard score > highest, score >= least else { continue }
      highest = score
      best = index
    }
  }
}
