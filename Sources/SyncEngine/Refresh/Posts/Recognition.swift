import SyncCache

/// Tells which stored post each of a feed's posts is, where its id does not.
///
/// A site turns to https, or writes a post's place into its guid: the ids change, and the posts do
/// not. Another gives each day's post the same link for an id: the posts change, and the id does not.
struct Recognition {
  /// A post that is not stored just as it is.
  struct Doubt {
    /// The id of the stored post that its own leads to.
    var namesake: String?
    /// Whether that one is another post, though nothing else has taken it.
    var differsFromNamesake = false
    /// Of its title, date and text. Nil if it has no date or no words.
    var postChecksum: Int?
  }

  enum Verdict: Equatable {
    /// An edit of its namesake, or else a new post.
    case asNamed
    case same(as: String)
    /// A new post, which needs an id of its own.
    case misnamed
  }

  /// One for each doubt.
  private(set) var verdicts: [Verdict]

  /// `doubts` are in the order of the feed, and `settled` has the ids of the stored posts that are
  /// on it as they were. `storedIDs` gives those with a checksum, the oldest first.
  init(_ doubts: [Doubt], settled: Set<String>, storedIDs: (Int) throws -> [String]) rethrows {
    verdicts = doubts.map { _ in .asNamed }
    var taken = settled
    var unclaimed: [Int: ArraySlice<String>] = [:]
    // Among equals the order decides, from the end of the feed, since what is new is at its top.
    for (index, doubt) in doubts.enumerated().reversed() {
      guard let checksum = doubt.postChecksum else { continue }
      var ids = try unclaimed[checksum] ?? storedIDs(checksum).filter { !taken.contains($0) }[...]
      if let id = ids.popFirst() {
        verdicts[index] = .same(as: id)
        taken.insert(id)
      }
      unclaimed[checksum] = ids
    }
    for (index, doubt) in doubts.enumerated() where verdicts[index] == .asNamed {
      guard let namesake = doubt.namesake else { continue }
      if doubt.differsFromNamesake || taken.contains(namesake) { verdicts[index] = .misnamed }
    }
  }
}

extension Entry {
  /// Whether the two have their title, their date or their text in common.
  func sharesAnything(with other: Entry) -> Bool {
    (title != nil && title == other.title) || (text != nil && text == other.text)
      || (publishedAt != nil && publishedAt?.unixSeconds == other.publishedAt?.unixSeconds)
  }
}
