// The sizes that the worker stores beside entries. Format 2 has the same sums in SQL.

extension Entry {
  /// What an entry takes beside its texts.
  package static let fixedSize = 150

  package var storedSize: Int {
    let texts = [id, title, url, author, imageURL, details, text, html]
    return texts.reduce(Self.fixedSize) { $0 + ($1?.utf8.count ?? 0) }
  }
}

extension Comment {
  private static let fixedSize = 50

  package var storedSize: Int {
    [author, text, html].reduce(Self.fixedSize) { $0 + ($1?.utf8.count ?? 0) }
  }
}
