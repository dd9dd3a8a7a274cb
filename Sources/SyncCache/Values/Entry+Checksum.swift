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
