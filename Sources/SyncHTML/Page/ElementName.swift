import SyncCore

/// A class or an id, as words. `mainNav_2` has `main` and `nav`.
struct ElementName {
  private static let wordsByRole: [Role: String] = [
    .caption: "caption captions credit credits gallery slideshow carousel",
    .furniture: """
    nav navbar navi navigation menu submenu pagination pager toolbar toc aside masthead banner
    ad ads adsense sponsor sponsored promo promotion cta likes rating
    recommended recommendations popular trending teasers subscribe subscription signup login donate
    consent gdpr popup modal dropdown
    byline author bio meta metadata postmetadata date timestamp dateline tags tagcloud categories
    copyright disclaimer editsection nocontent noprint
    """,
    .note: "footnote footnotes endnote endnotes",
    .discussion: "comment comments commentlist disqus respond replies",
  ]
  private static let rolesByWord = Dictionary(
    uniqueKeysWithValues: wordsByRole.flatMap { role, words in words.words.map { ($0, role) } })
  /// These are often run together with another word, as in `sharebar`.
  private static let furnitureStems = [
    "sidebar", "footer", "breadcrumb", "related", "share", "sharing", "social", "newsletter",
    "advert", "cookie",
  ]
  private static let discussionStems = ["kommentar", "commentaire", "comentario", "commentform"]
  /// What follows one of these only describes the element, as in `has-sidebar` and `tag-ads`.
  private static let qualifiers: Set = [
    "has", "no", "non", "not", "with", "without", "is", "tag", "category", "format", "type",
  ]
  private static let kindsOfContent: Set = ["article", "entry", "post", "story", "markdown"]
  private static let namesOfBody: Set = ["body", "content", "text"]

  /// In lower case.
  let words: [String]

  init(_ name: String) {
    var words: [String] = []
    var cursor = ByteCursor(Array(name.utf8))
    while !cursor.isAtEnd {
      cursor.skip { !$0.isLetter }
      let capitals = cursor.skip { $0 != $0.lowercased }
      let rest = cursor.skip { $0.isLetter && $0 == $0.lowercased }
      let word = capitals.lowerBound..<rest.upperBound
      if !word.isEmpty { words.append(cursor.lowercased(word)) }
    }
    self.words = words
  }

  var role: Role {
    if namesContent { return .content }
    return words.prefix { !Self.qualifiers.contains($0) }.map(Self.role).max() ?? .unknown
  }

  /// As `entry-content` and `articleBody` do; and `hentry`, the microformat for a post.
  private var namesContent: Bool {
    guard words.count == 2 else { return words == ["hentry"] }
    return Self.kindsOfContent.contains(words[0]) && Self.namesOfBody.contains(words[1])
  }

  private static func role(of word: String) -> Role {
    if let role = rolesByWord[word] { return role }
    func starts(with stem: String) -> Bool { word.utf8.starts(with: stem.utf8) }
    if discussionStems.contains(where: starts) { return .discussion }
    return furnitureStems.contains(where: starts) ? .furniture : .unknown
  }
}
