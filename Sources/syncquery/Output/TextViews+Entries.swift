import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

extension TextViews {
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

  func byline(of entry: Entry, withOrigin: Bool) -> String {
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
