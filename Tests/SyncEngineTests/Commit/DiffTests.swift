import FoundationEssentials
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncSources
import SyncStore
import Testing

@testable import SyncEngine

struct DiffTests {
  private let now = Date(unixSeconds: 1_000_000)

  private func draft(_ id: String, title: String, fetch: FetchNumber? = nil) -> Draft {
    var entry = Entry(id: id, kind: .post)
    entry.title = title
    return Draft(entry, fetchNumber: fetch)
  }

  @Test(arguments: 1...50) func theLatestFetchWinsInAnyOrderOfCommits(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let fetches = (1...8).map { _ in draft("a", title: "\(random.int(1...3))", fetch: .next()) }
    var stored: StoredEntry?
    for fetched in fetches.shuffled(using: &random) {
      let diff = EntryDiff([fetched], stored: stored.map { ["a": $0] } ?? [:], jobFetch: .unknown)
      let written = diff.added.first ?? diff.changed.first?.draft
      stored = StoredEntry(
        key: 1, id: "a", checksum: try #require(written?.checksum ?? stored?.checksum),
        expiresAt: now, fetchNumber: try #require(diff.confirmed.keys.first ?? written?.fetchNumber)
      )
    }
    #expect(stored?.checksum == fetches.last?.checksum)
  }

  @Test func aNumberFromBeforeTheClockWentBackWinsOverNothing() {
    #expect(FetchNumber(stored: FetchNumber.latest.value + 1_000_000_000) < .next())
  }

  @Test(arguments: 1...50) func aListHoldsEachEntryOnceAndOutlivesNone(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    var stored: [String: StoredEntry] = [:]
    for id in (1...10).map(String.init) where random.chance(0.7) {
      let expiry = now + .hours(random.int(-2...2))
      stored[id] = StoredEntry(
        key: 0, id: id, checksum: 0, expiresAt: expiry, fetchNumber: .unknown)
    }
    let others = (1...12).map { _ -> Batch.Item in
      let id = String(random.int(1...10))
      return random.chance(0.5) ? .confirmed(draft(id, title: "")) : .unconfirmed(id: id)
    }
    let items = [.confirmed(draft("first", title: ""))] + others
    let diff = try ListDiff(items, after: ["kept"], stored: stored, leastExpiry: now)
    let fetched = Set(diff.drafts.map(\.entry.id))
    #expect(diff.ids.starts(with: ["kept", "first"]) && diff.ids == diff.ids.unique())
    #expect(items.allSatisfy { $0.draft == nil || diff.ids.contains($0.id) })
    for id in diff.ids.dropFirst() where !fetched.contains(id) {
      let expiry = try #require(stored[id]?.expiresAt)
      #expect(expiry > now && expiry >= diff.earliestExpiry)
    }
  }

  @Test(arguments: 1...50) func aRepeatedIDStaysWithItsEntryHoweverTheFeedIsShuffled(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let drafts = (1...6).map { draft("id\(random.int(1...3))", title: "\($0)") }
    let first = RepeatedIDs(drafts).resolved(against: [:]).map(\.entry)
    let stored = Dictionary(first.map { ($0.id, $0) }) { first, _ in first }
    #expect(stored.count == drafts.count)
    let later = RepeatedIDs(drafts.shuffled(using: &random)).resolved(against: stored)
    #expect(later.allSatisfy { stored[$0.entry.id] == $0.entry })
  }
}
