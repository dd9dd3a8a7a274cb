import SyncCore

/// An article's title, and where the page shows it.
///
/// The `title` element mostly has the site's name too, and an `h1` may be the site's logo. What they
/// agree on is the title.
struct Title {
  private static let longest = 300
  private static let separators: Set<Character> = Set("|-–—·•»«›:_/｜：")
  private static let mostParts = 12
  /// How far before the text the title is looked for.
  private static let mostPassages = 100

  let text: String?
  let passage: Passage?

  /// `body` is the element that holds the article.
  init(above body: Int, in survey: Survey, metadata: Metadata) {
    let tree = survey.tree
    let stated = [metadata["og:title"], metadata.title].compactMap {
      $0?.shortened(to: Self.longest)
    }
    var wordings = Set(stated.flatMap(Self.wordings))
    if let site = metadata["og:site_name"] { wordings.remove(Self.folded(site)) }
    let candidates = Self.candidates(above: body, in: survey)
    var match: Passage?
    for candidate in candidates {
      guard wordings.contains(Self.folded(tree.line(of: candidate.nodes) ?? "")) else { continue }
      // The site's name comes before the title, and a label that repeats a part of it is shorter.
      let isLonger = candidate.measure.length > match?.measure.length ?? 0
      if isLonger || tree[candidate.owner].tag.isHeading { match = candidate }
    }
    let heading = candidates.last { tree[$0.owner].tag == .h1 && $0.measure.linkLength == 0 }
    passage = match ?? heading
    let shown = passage.flatMap { tree.line(of: $0.nodes, without: survey.layout.isHidden) }
    text = (shown ?? stated.first)?.shortened(to: Self.longest)
  }

  /// The passages up to the first long one of the article.
  private static func candidates(above body: Int, in survey: Survey) -> [Passage] {
    let opening = survey.passages(of: body).first { passage in
      passage.measure.ownLength >= 2 * Passage.proseLength
        && !survey.tree[passage.owner].tag.isHeading
    }
    let end = opening?.nodes.lowerBound ?? survey.tree[body].end
    let before = survey.passages(in: 0..<body).suffix(mostPassages)
    let within = survey.passages(in: body..<end).prefix(mostPassages / 5)
    // Most are the links of menus.
    return (before + within).filter { passage in
      passage.measure.length <= longest
        && (passage.measure.ownLength > 0 || survey.tree[passage.owner].tag.isHeading)
    }
  }

  /// A title as a whole, and each run of its parts.
  private static func wordings(of title: String) -> [String] {
    let parts = title.split(maxSplits: mostParts, whereSeparator: separators.contains).map(folded)
    let runs = parts.indices.flatMap { first in
      (first..<parts.count).map { last in parts[first...last].joined() }
    }
    return runs.filter { !$0.isEmpty }
  }

  /// Without what differs between two settings of one title, such as the kind of its quotes.
  private static func folded(_ text: some StringProtocol) -> String {
    let letters = text.unicodeScalars.filter {
      $0.properties.isAlphabetic || ("0"..."9").contains($0)
    }
    return String(String.UnicodeScalarView(letters)).lowercased()
  }
}
