import FoundationEssentials
import SyncStore

/// Brings a list's memory in line with the entries that it has now.
struct ArrivalWriter {
  let tables: Tables
  let list: Int
  let now: Date
  /// What a source has called its backlog since then does not arrive.
  let lastLook: Date?
  /// Nothing arrives.
  var isSilent = false
  /// The keys of all entries that may have come or gone. Only those of them need be given as being on
  /// the list. Nil stands for any.
  var scope: [Int]?

  private var arrivals: ArrivalTable { tables.arrivals }

  func write(fetched keys: [Int]) throws {
    let entering = try update(to: keys, links: [:])
    try noteArrivals(among: arrivals.newcomers(entering, onFetched: list))
  }

  /// `links` has the checksums of those that count only once, by their entries' keys.
  func write(filtered keys: [Int], links: [Int: Int]) throws {
    let entering = try update(to: keys, links: links)
    try noteArrivals(among: arrivals.newcomers(entering, links: links))
  }

  /// Notes which entries have left, and returns those that were not there before.
  private func update(to keys: [Int], links: [Int: Int]) throws -> [Int] {
    let present = try arrivals.present(on: list, among: scope)
    guard !present.isEmpty else { return keys }
    var entering = Set(keys)
    var departures: [Int] = []
    for row in present {
      if let entry = row.entry, entering.remove(entry) != nil {
        if row.link != links[entry] { try arrivals.setLink(links[entry], of: row.seq, on: list) }
      } else {
        departures.append(row.seq)
      }
    }
    try arrivals.noteDepartures(departures, from: list, at: now)
    return keys.filter(entering.contains)
  }

  private func noteArrivals(among newcomers: [ArrivalTable.Newcomer]) throws {
    guard !newcomers.isEmpty else { return }
    let memories = try arrivals.memories(like: newcomers, on: list)
    let diff = ArrivalDiff(newcomers, memories: memories, at: now)
    for (seq, newcomer) in diff.returning.sorted(by: { $0.key < $1.key }) {
      try arrivals.noteReturn(of: newcomer, rememberedAs: seq, on: list)
    }
    try arrivals.forget(diff.outdated, on: list)
    let oldNews = diff.unknown.filter { isSilent || isBacklog($0) }
    try arrivals.add(
      diff.unknown, silent: diff.twins.union(oldNews.map(\.entry)), on: list, at: now)
  }

  /// A stored time is cut to a second.
  private func isBacklog(_ newcomer: ArrivalTable.Newcomer) -> Bool {
    guard let markedAt = newcomer.backlogAt, let lastLook else { return false }
    return markedAt.unixSeconds >= lastLook.unixSeconds
  }
}
