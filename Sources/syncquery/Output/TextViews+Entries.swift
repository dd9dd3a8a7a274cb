import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

extension TextViews {
  private static let indentPerReply = 2

  /// Where the entries are `mixed`, each says which feed or source it is from.
  func lines(of entries: [Entry], numberedFrom first: Int, mixed: Bool) -> [Line] {
    let last = first + entries.count - 1
    let labelWidth = "\(last). ".count
    var lines: [Line] = []
    for (index, entry) in entries.enumerated() {
      let label = "\(first + index). "
      lines.append(Line(spaces(labelWidth - label.count) + label + entry.headline))
      lines.append(Line(spaces(labelWidth) + byline(of: entry, withOrigin: mixed), .faint))
    }
    return lines
  }

  /// With the link, since these are read in mails and logs.
  func lines(of arrival: Arrival, on list: ListSummary) -> [Line] {
    let entry = arrival.entry
    let below = [byline(of: entry, withOrigin: list.isMixed), entry.url].compactMap { $0 }
    return [Line(entry.headline)] + below.map { Line(spaces(2) + $0, .faint) }
  }

  func lines(of detail: EntryDetail) -> [Line] {
    var result = header(of: detail)
    if let text = detail.entry.text {
      result.append("")
      result += TextLayout.wrap(text, width: width).map { Line($0) }
    }
    for comment in detail.thread?.comments ?? [] {
      result.append("")
      result += lines(of: comment)
    }
    if let note = noteOnMissingComments(of: detail) {
      result.append("")
      result.append(Line(note))
    }
    return result
  }

  private func header(of detail: EntryDetail) -> [Line] {
    let entry = detail.entry
    let title = entry.title ?? entry.id
    var lines = TextLayout.wrap(title, width: width).map { Line($0, .strong) }
    if let url = entry.url {
      lines.append(Line(url))
    }
    let facts = dotted([
      byline(of: entry, withOrigin: true),
      "refreshed " + time.ago(entry.refreshedAt),
      detail.isStale ? "STALE" : nil,
    ])
    lines.append(Line(facts, .faint))
    return lines
  }

  private func lines(of comment: Comment) -> [Line] {
    // However deep the reply, half of the width is left for its text.
    let deepest = width / 2 / Self.indentPerReply
    let depth = min(max(comment.depth, 0), deepest)
    let indent = spaces(depth * Self.indentPerReply)

    let credit = dotted([comment.author, comment.publishedAt.map(time.ago)])
    let heading = comment.isRemoved ? "[removed]" : credit
    var lines = [Line(indent + heading, .faint)]
    if let text = comment.text {
      let body = TextLayout.wrap(text, width: width - indent.count)
      lines += body.map { Line($0.isEmpty ? "" : indent + $0) }
    }
    return lines
  }

  private func noteOnMissingComments(of detail: EntryDetail) -> String? {
    let entry = detail.entry
    let hint = "try: syncquery fetch \(entry.source) \(entry.id) --wait"
    if let thread = detail.thread {
      guard thread.isTruncated else { return nil }
      let remedy = detail.isStale ? hint : "see max_comments"
      return "[truncated: more comments exist than are stored; \(remedy)]"
    }
    guard entry.kind == .story, let count = entry.commentCount, count > 0 else { return nil }
    return "[the comments are not stored; \(hint)]"
  }

  private func byline(of entry: Entry, withOrigin: Bool) -> String {
    let details = JSON(text: entry.details) ?? .null
    let length = details["duration_seconds"].int.map { Duration.seconds($0) }
    let liveStatus = details["live_status"].string
    return dotted([
      withOrigin ? entry.origin(details: details) : nil,
      length?.brief,
      liveStatus == "none" ? nil : liveStatus,
      details["view_count"].int?.counting("view"),
      entry.score?.counting(entry.scoreUnit),
      entry.author.map { "by " + $0 },
      entry.publishedAt.map(time.ago),
      entry.commentCount?.counting("comment"),
      "\(entry.source) \(entry.id)",
    ])
  }
}

extension Entry {
  private static let excerptLength = 80
  /// Enough for an excerpt, without splitting the whole of a long text into words.
  private static let openingLength = 200

  fileprivate var headline: String {
    guard let title = title ?? excerpt else { return url ?? id }
    guard kind == .story, let site else { return title }
    return "\(title) (\(site))"
  }

  /// The title of its feed or its service, or else the name of its source.
  fileprivate func origin(details: JSON) -> String {
    switch kind {
    case .story, .job, .poll, .user: "Hacker News"
    case .video, .channel: "YouTube"
    case .post: details["feed_title"].string ?? site ?? source
    default: source
    }
  }

  fileprivate var scoreUnit: String {
    switch kind {
    case .video: "like"
    case .channel: "subscriber"
    default: "point"
    }
  }

  private var excerpt: String? {
    guard let opening = text?.shortened(to: Self.openingLength) else { return nil }
    return opening.words.joined(separator: " ").shortened(to: Self.excerptLength)
  }

  private var site: String? {
    // The host follows the two slashes of `https://`.
    guard let host = url?.parts("/").dropFirst(2).first else { return nil }
    return host.after(prefix: "www.") ?? host
  }
}
