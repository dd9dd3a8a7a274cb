// The sizes that the worker stores beside entries. Format 2 has the same sums in SQL.

extension Entry {
  /// What an entry takes beside its texts.
  package static let fixedSize = 150

  package var storedSize: Int {
    // Without an array, which would be made several times for each entry.
    func size(_ text: String?) -> Int { text?.utf8.count ?? 0 }
    let head = size(id) + size(title) + size(url) + size(author) + size(imageURL)
    return Self.fixedSize + head + size(details) + size(text) + size(html)
  }
}

extension Comment {
  private static let fixedSize = 50

  package var storedSize: Int {
    [author, text, html].reduce(Self.fixedSize) { $0 + ($1?.utf8.count ?? 0) }
  }
}
