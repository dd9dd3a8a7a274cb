import FoundationEssentials
import SyncStore

/// Which of the entries that have come onto a list arrive, and which it has had before.
struct ArrivalDiff {
  typealias Newcomer = ArrivalTable.Newcomer
  typealias Memory = ArrivalTable.Memory

  /// Those that the list remembers, by their number.
  private(set) var returning: [Int: Newcomer] = [:]
  /// The rest, in their order.
  private(set) var unknown: [Newcomer] = []
  /// The keys of those among the rest whose link has come from elsewhere. They do not arrive.
  private(set) var twins: Set<Int> = []
  /// The numbers under which some of the rest arrived long ago.
  private(set) var outdated: [Int] = []

  init(_ newcomers: [Newcomer], memories: [Memory], at now: Date) {
    guard !memories.isEmpty else {
      unknown = newcomers
      return
    }
    func holds(_ memory: Memory) -> Bool { memory.forgetAt ?? .distantFuture > now }
    let byIdentity = Dictionary(memories.map { ($0.identity, $0) }) { first, _ in first }
    let originsByLink = Dictionary(grouping: memories.filter(holds), by: \.link)
      .mapValues { Set($0.map(\.origin)) }
    // A post that was deleted during an outage may come back under another id.
    let identities = Set(newcomers.map(\.identity))
    let deletedPosts = memories.filter {
      $0.postChecksum != nil && !identities.contains($0.identity)
    }
    var byWords = Dictionary(grouping: deletedPosts.filter(holds)) { [$0.origin, $0.postChecksum] }
    for newcomer in newcomers {
      let memory =
        byIdentity[newcomer.identity]
        ?? byWords[[newcomer.origin, newcomer.postChecksum]]?.popLast()
      if let memory, holds(memory) {
        returning[memory.seq] = newcomer
        continue
      }
      if let memory { outdated.append(memory.seq) }
      unknown.append(newcomer)
      // A feed may give all of its posts one link, as podcasts do. Each of those is news all the same.
      guard let link = newcomer.link else { continue }
      if originsByLink[link]?.contains(newcomer.origin) == false { twins.insert(newcomer.entry) }
    }
  }
}
