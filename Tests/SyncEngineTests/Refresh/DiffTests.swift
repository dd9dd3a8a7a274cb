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
    let commits = fetches.shuffled(using: &random)
    var checksum = commits[0].checksum
    var number = try #require(commits[0].fetchNumber)
    for fetched in commits {
      let stored = StoredEntry(
        key: 1, id: "a", checksum: checksum, expiresAt: now, fetchNumber: number)
      let match = Match(item: .confirmed(fetched), stored: stored)
      checksum = match.edit(since: .unknown)?.draft.checksum ?? checksum
      number = try #require(match.confirmation(since: .unknown)).fetchNumber
    }
    #expect(checksum == fetches.last?.checksum)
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
    let kept = stored["1"].map { [$0] } ?? []
    var listed = items.map { Match(item: $0, stored: stored[$0.id]) }
    try listed.keepListable(after: kept, leastExpiry: now)
    let ids = kept.map(\.id) + listed.map(\.item.id)
    #expect(ids == ids.unique() && listed.first?.item.id == "first")
    #expect(items.allSatisfy { !$0.isConfirmed || ids.contains($0.id) })
    for standIn in listed where !standIn.item.isConfirmed {
      let expiry = try #require(standIn.stored?.expiresAt)
      #expect(expiry > now && expiry >= listed.firstExpiryOfStandIns)
    }
  }

  @Test(arguments: 1...50) func aRepeatedIDStaysWithItsEntryHoweverTheFeedIsShuffled(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let drafts = (1...6).map { draft("id\(random.int(1...3))", title: "\($0)") }
    let first = withDistinctIDs(drafts, stored: [:]).map(\.entry)
    let stored = Dictionary(first.map { ($0.id, $0) }) { first, _ in first }
    #expect(stored.count == drafts.count)
    let later = withDistinctIDs(drafts.shuffled(using: &random), stored: stored)
    #expect(later.allSatisfy { stored[$0.entry.id] == $0.entry })
  }

  @Test func aLargePostIsNotReadAgainForEachRepeatOfItsID() {
    let large = draft("id", title: String(repeating: "a", count: 1_000_000))
    let drafts = [large] + Array(repeating: draft("id", title: "b"), count: 10_000)
    var readIDs: [String] = []
    let items = RepeatedIDs(drafts.map(Batch.Item.confirmed)).resolved(
      isStored: { _ in false },
      storedFingerprint: { id in
        readIDs.append(id)
        return nil
      })
    #expect(items.map(\.id).unique() == ["id#\(large.entry.fingerprint)", "id"])
    #expect(readIDs == ["id"])
  }

  private func withDistinctIDs(_ drafts: [Draft], stored: [String: Entry]) -> [Draft] {
    RepeatedIDs(drafts.map(Batch.Item.confirmed))
      .resolved(isStored: { stored[$0] != nil }, storedFingerprint: { stored[$0]?.fingerprint })
      .compactMap(\.draft)
  }
}
