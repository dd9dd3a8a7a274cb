import SyncCore

/// The titles that a page's head gives it.
struct StatedTitles {
  static let longest = 300

  private static let separators: Set<Character> = Set("|-–—·•»«›:_/｜：")
  private static let mostParts = 12

  /// The one that is least likely to have the site's name in it.
  let best: String?
  /// Each as a whole and each run of its parts, folded.
  private let wordings: Set<String>

  init(_ metadata: Metadata) {
    let titles = [metadata["og:title"], metadata.title].compactMap {
      $0?.shortened(to: Self.longest)
    }
    best = titles.first
    wordings = Set(titles.flatMap(Self.wordings)).subtracting([
      Self.folded(metadata["og:site_name"] ?? "")
    ])
  }

  /// Whether a passage repeats one of them, with or without the site's name.
  func match(_ passage: Passage, in survey: Survey) -> Bool {
    guard passage.measure.length <= Self.longest, let line = survey.line(of: passage) else {
      return false
    }
    return wordings.contains(Self.folded(line))
  }

  private static func wordings(of title: String) -> [String] {
    let parts = title.split(maxSplits: mostParts, whereSeparator: separators.contains).map(folded)
    let runs = parts.indices.flatMap { first in
      (first..<parts.count).map { last in parts[first...last].joined() }
    }
    return runs.filter { !$0.isEmpty }
  }

  /// Without what differs between two settings of one title, such as the kind of its quotes.
  private static func folded(_ text: some StringProtocol) -> String {
    let letters = text.unicodeScalars.filter { scalar in
      guard scalar.isASCII else { return scalar.properties.isAlphabetic }
      return UInt8(ascii: scalar).isLetter || UInt8(ascii: scalar).isDigit
    }
    return String(String.UnicodeScalarView(letters)).lowercased()
  }
}

/// An article's title, and where the page shows it.
///
/// The `title` element mostly has the site's name too, and an `h1` may be the site's logo. What they
/// agree on is the title.
struct Title {
  /// How many passages are looked at.
  private static let reachAbove = 100
  private static let reachWithin = 20

  let text: String?
  let passage: Passage?

  /// `core` is the element that holds the article.
  init(above core: Int, in survey: Survey, stated: StatedTitles) {
    let tree = survey.tree
    let candidates = Self.candidates(above: core, in: survey)
    var match: Passage?
    for candidate in candidates where stated.match(candidate, in: survey) {
      // The site's name comes before the title, and a label that repeats a part of it is shorter.
      let lengthToBeat = match?.measure.length ?? 0
      if tree[candidate.owner].tag.isHeading || candidate.measure.length > lengthToBeat {
        match = candidate
      }
    }
    passage = match ?? candidates.last { tree[$0.owner].tag == .h1 && $0.measure.linkLength == 0 }
    text = passage.flatMap(survey.line)?.shortened(to: StatedTitles.longest) ?? stated.best
  }

  /// The passages up to the first long one of the article.
  private static func candidates(above core: Int, in survey: Survey) -> [Passage] {
    func isHeading(_ passage: Passage) -> Bool { survey.tree[passage.owner].tag.isHeading }
    let above = survey.passages(in: 0..<core).suffix(reachAbove)
    let within = survey.passages(of: core).prefix(reachWithin).prefix { passage in
      isHeading(passage) || passage.measure.ownLength < 2 * Passage.proseLength
    }
    // Most are the links of menus.
    return (above + within).filter { isHeading($0) || $0.measure.ownLength > 0 }
  }
}
