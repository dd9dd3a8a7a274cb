import SyncCore

extension Entry {
  /// Changes with the content, and not with the times of storing.
  package var checksum: Int {
    var sum = Checksum(kind.rawValue)
    sum.add(title)
    sum.add(url)
    sum.add(author)
    sum.add(imageURL)
    sum.add(details)
    sum.add(text)
    sum.add(html)
    sum.add(score)
    sum.add(commentCount)
    sum.add(publishedAt?.unixSeconds)
    return sum.value
  }
}

extension Entry {
  /// What a post has in common with itself under another id or link: its title, date and text. One
  /// without a date has to have the same link too. It is stored.
  ///
  /// Nil for any other kind of entry, and for a post without words.
  package var postChecksum: Int? {
    guard kind == .post, title != nil || text != nil else { return nil }
    var sum = Checksum()
    sum.add(title)
    sum.add(publishedAt?.unixSeconds)
    if publishedAt == nil { sum.add(url) }
    // A text may spell out the site's own address, whose scheme or host is what has changed.
    var rest = Array((text ?? "").utf8)[...]
    while let offset = rest.offset(of: "://") {
      let scheme = rest.prefix(offset).reversed().prefix(while: \.isLetter)
      sum.add(bytes: rest.prefix(offset - scheme.count))
      rest = rest.dropFirst(offset + "://".utf8.count).drop { $0 != "/" && !$0.isBlank }
    }
    sum.add(bytes: rest)
    return sum.value
  }
}
