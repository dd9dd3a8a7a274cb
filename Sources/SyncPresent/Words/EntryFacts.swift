import SyncCache
import SyncCore

/// What is said of an entry below its headline, apart from its age.
package struct EntryFacts {
  private let entry: Entry
  private let details: JSON

  package init(_ entry: Entry) {
    self.entry = entry
    details = entry.parsedDetails
  }

  /// With exact numbers, and without the comments.
  package func inFull(withOrigin: Bool) -> [String] {
    let facts = [
      withOrigin ? origin : nil,
      length,
      liveStatus,
      details["view_count"].int?.counting("view"),
      entry.score?.counting(scoreUnit),
      credit,
    ]
    return facts.compactMap { $0 }
  }

  /// For a narrow line, whose end may be cut off: the most telling first, and large numbers rounded.
  package func inBrief(withOrigin: Bool) -> [String] {
    let score = entry.score.map { Self.rounded($0, scoreUnit) }
    let comments = entry.commentCount.map { Self.rounded($0, "comment") }
    let facts: [String?]
    switch entry.kind {
    case .video:
      let views = details["view_count"].int.map { Self.rounded($0, "view") }
      facts = [liveStatus, entry.author, length, views]
    case .story, .job, .poll:
      facts = [score, comments, credit]
    default:
      let shownOrigin = withOrigin ? origin : nil
      // Many a blog is named after its author.
      let shownCredit = entry.author == origin ? nil : credit
      facts = [shownOrigin, length, score, comments, shownCredit]
    }
    return facts.compactMap { $0 }
  }

  /// The title of its feed or its service, or else the name of its list.
  private var origin: String {
    switch entry.kind {
    case .story, .job, .poll, .user: "Hacker News"
    case .video, .channel: "YouTube"
    case .post: details["feed_title"].string ?? entry.site ?? entry.source
    default: entry.origin ?? entry.source
    }
  }

  private var length: String? { details["duration_seconds"].int.map { Duration.seconds($0).brief } }
  private var credit: String? { entry.author.map { "by " + $0 } }

  private var liveStatus: String? {
    details["live_status"].string.flatMap { $0 == "none" ? nil : $0 }
  }

  private var scoreUnit: String {
    switch entry.kind {
    case .video: "like"
    case .channel: "subscriber"
    default: "point"
    }
  }

  /// As in `4200 views`, `42K views` or `4.2M views`.
  private static func rounded(_ count: Int, _ noun: String) -> String {
    let million = 1_000_000
    return switch count {
    case (10 * million)...: "\(count / million)M \(noun)s"
    case million...: "\(count / million).\(count % million * 10 / million)M \(noun)s"
    case 10_000...: "\(count / 1000)K \(noun)s"
    default: count.counting(noun)
    }
  }
}
