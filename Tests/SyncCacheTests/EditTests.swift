import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Synchronization
import Testing

struct EditTests {
  let rig: Rig
  let story: Entry

  init() async throws {
    rig = try await Rig()
    rig.sandbox.change(item: 1, ["score": 10])
    rig.sandbox.rank([1], in: "new")
    try await rig.once()
    story = try #require(try rig.entries()?.first)
  }

  private func scores() throws -> [Int?] {
    try ["hn/top", "hn/new"].map { try rig.entries($0)?.first?.score }
  }

  private func upvote(during call: () async throws -> Void = {}) async throws {
    try await rig.cache.edit(story, change: { $0.score = ($0.score ?? 0) + 1 }, during: call)
  }

  @Test func anEditShowsAtOnceInEveryListAndNeverReachesTheFile() async throws {
    try await upvote { () throws in #expect(try scores() == [11, 11]) }
    #expect(try rig.cache.entry(source: "hn", id: "1")?.entry.score == 11)
    #expect(try rig.sandbox.sql("SELECT score FROM entries WHERE id = '1'") == ["10"])
  }

  @Test func aCallThatThrowsRevertsOnlyItsOwnEdit() async throws {
    await #expect(throws: CancellationError.self) {
      try await upvote {
        try await upvote()
        #expect(try scores() == [12, 12])
        throw CancellationError()
      }
    }
    #expect(try scores() == [11, 11])
  }

  @Test(arguments: [10, 50]) func anEditGivesWayToARefreshWithinTheSameSecond(score: Int)
    async throws
  {
    try await upvote()
    rig.sandbox.change(item: 1, ["score": score])
    try await rig.once()
    #expect(try scores() == [score, score])
  }

  @Test func anEditOutlastsARefreshDuringItsCallAndOtherCommits() async throws {
    try await upvote { try await rig.once() }
    try await rig.ask(.entry(source: "hn", id: "2"))
    #expect(try scores() == [11, 11])
  }

  @Test(.timeLimit(.minutes(1))) func anEditWakesChangesWhenItComesAndWhenItGoes() async throws {
    let page = try #require(try rig.cache.list("hn/top"))
    let seen = Mutex([Int?]())
    let watch = Task {
      for try await change in rig.cache.changes(since: page) {
        seen.withLock { $0.append(change.page?.entries.first?.score) }
      }
    }
    defer { watch.cancel() }
    await #expect(throws: CancellationError.self) {
      try await upvote {
        try await eventually { seen.current == [11] }
        throw CancellationError()
      }
    }
    try await eventually { seen.current == [11, 10] }
    try await upvote()
    try await eventually { seen.current == [11, 10, 11] }
    try await rig.once()
    try await eventually { seen.current == [11, 10, 11, 10] }
  }
}
