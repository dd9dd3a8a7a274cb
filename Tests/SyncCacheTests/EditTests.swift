import SyncCache
import SyncCore
import SyncTestSupport
import Testing

struct EditTests {
  let rig: Rig
  let story: Entry

  init() async throws {
    rig = try Rig()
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

  @Test(arguments: [10, 50]) func anEditGivesWayToNewerData(score: Int) async throws {
    try await upvote()
    rig.sandbox.change(item: 1, ["score": score])
    try await rig.cron(after: .minutes(5))
    #expect(try scores() == [score, score])
  }
}
