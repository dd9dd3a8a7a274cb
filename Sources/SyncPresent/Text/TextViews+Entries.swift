import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

extension TextViews {
  /// Where the entries are `mixed`, each says which feed or source it is from.
  package func lines(of entries: [Entry], numberedFrom first: Int, mixed: Bool) -> [Line] {
    let last = first + entries.count - 1
    let labelWidth = "\(last). ".count
    var lines: [Line] = []
    for (index, entry) in entries.enumerated() {
      let label = "\(first + index). "
      lines.append(Line(spaces(labelWidth - label.count) + label + headline(of: entry)))
      lines.append(Line(spaces(labelWidth) + byline(of: entry, withOrigin: mixed), .faint))
    }
    return lines
  }

  /// With the link, since these are read in mails and logs.
  package func lines(of arrival: Arrival, on list: ListSummary) -> [Line] {
    let entry = arrival.entry
    let below = [byline(of: entry, withOrigin: list.isMixed), entry.url].compactMap { $0 }
    return [Line(headline(of: entry))] + below.map { Line(spaces(2) + $0, .faint) }
  }

  func byline(of entry: Entry, withOrigin: Bool) -> String {
    let facts = EntryFacts(entry).inFull(withOrigin: withOrigin)
    let rest = [
      entry.publishedAt.map(time.ago),
      entry.commentCount?.counting("comment"),
      "\(entry.source) \(entry.id)",
    ]
    return dotted(facts + rest)
  }

  private func headline(of entry: Entry) -> String {
    guard entry.kind == .story, entry.title ?? entry.text != nil, let site = entry.site else {
      return entry.headline
    }
    return "\(entry.headline) (\(site))"
  }
}
