/// What an element says that it is for. Any of this may be wrong. Where an element says several
/// things, the later case counts.
enum Role: Comparable {
  case unknown
  /// Words that go with a picture.
  case caption
  /// What a site puts around each of its articles.
  case furniture
  /// A footnote, or all of them.
  case note
  /// It claims to hold the page's content, whatever else it is called.
  case content
  /// Readers' comments. They look just like an article, and can be much longer.
  case discussion
  case hidden

  /// Whether it says that it is no part of the text around it.
  var setsApart: Bool { self == .furniture || isLastResort }

  /// Whether it is the article only on a page that has no other, however long it is.
  var isLastResort: Bool { self == .discussion || self == .hidden }
}
