// Which element holds the article, or at least the best part of it.
extension Outline {
  /// How far the score of an element is believed, by what it is in.
  private struct Trust {
    var factor = 1.0
    var isInDoubt = false
    var isLastResort = false
    var isUnderTitle = false
  }

  /// What is in furniture still competes, since that name may be wrong.
  private static let trustInFurniture = 0.2
  private static let trustInClaim = 1.3
  /// For all that is in an `article` with the page's title.
  private static let trustUnderTitle = 3.0
  /// Comments and hidden text never score more than a few sentences, however long they are.
  private static let ceilingOfLastResort = 200.0
  /// Less than a sentence is no article. Nor is a footer's few, where there is nothing else.
  private static let leastScore = 40.0
  private static let leastScoreInDoubt = 100.0
  private static let shortestClaim = 20

  /// Nil if the page has no article.
  var core: Int? {
    let trusts = trusts
    return highestScoring(by: trusts) ?? shortClaim(by: trusts) ?? openingPost
  }

  private var trusts: [Trust] {
    var trusts = Array(repeating: Trust(), count: tree.nodes.count)
    for (index, node) in tree.nodes.enumerated().dropFirst() {
      var trust = trusts[node.parent]
      if isForeign[index] {
        trust.factor *= Self.trustInFurniture
        trust.isInDoubt = true
        if layout.roles[index].isLastResort { trust.isLastResort = true }
      }
      if node.tag == .article, holdsTitle[index] { trust.isUnderTitle = true }
      trusts[index] = trust
    }
    return trusts
  }

  private func highestScoring(by trusts: [Trust]) -> Int? {
    var best: Int?
    var bestScore = 0.0
    for (index, trust) in trusts.enumerated() where scores[index] > 0 {
      var score = scores[index] * trust.factor * (1 - measures[index].linkDensity)
      if layout.claimsContent(index) { score *= Self.trustInClaim }
      if trust.isUnderTitle { score *= Self.trustUnderTitle }
      if trust.isLastResort {
        score *= Self.ceilingOfLastResort / (score + Self.ceilingOfLastResort)
      }
      let least = trust.isInDoubt ? Self.leastScoreInDoubt : Self.leastScore
      guard score >= least, score > bestScore else { continue }
      best = index
      bestScore = score
    }
    return best
  }

  /// A poem, a list of changes or a photo has no prose, and is taken at its word. A `main` is not,
  /// since every page has one.
  private func shortClaim(by trusts: [Trust]) -> Int? {
    let claims = tree.nodes.indices.filter { index in
      layout.claimsContent(index) && tree[index].tag != .main && !trusts[index].isInDoubt
    }
    return claims.first { trusts[$0].isUnderTitle }
      ?? claims.first { measures[$0].ownLength >= Self.shortestClaim }
  }

  /// On a page of a forum or a bug tracker, what it is about is the first comment.
  private var openingPost: Int? {
    let posts = tree.nodes.indices.lazy.filter { layout.roles[$0] == .discussion }
    return posts.first { scores[$0] >= Self.leastScore }
  }
}
