import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncEngine

/// A refresh of `hn/top` is held up by the origin while other jobs fetch the same story.
@Loop struct OvertakingTests {
  let rig: Rig
  let worker: Worker
  /// The held request and the test.
  let release = Meeting(of: 2)

  init() async throws {
    rig = try await Rig()
    rig.sandbox.rank([1, 2])
    rig.sandbox.rank([1], in: "new")
    rig.sandbox.change(item: 1, ["score": 10])
    try rig.sandbox.configure(["hn": rig.sandbox.hackerNews(["threads": 1])])
    try await rig.once()
    rig.statuses()
    worker = try await rig.makeWorker()
  }

  @Test(arguments: [WorkerRequest.entry(source: "hn", id: "1"), .refresh("hn/new")])
  func aSlowRefreshDoesNotOverwriteWhatWasFetchedLater(request: WorkerRequest) async throws {
    let slow = try await startRefresh(heldAt: "/v0/item/2.json")
    try await eventually { [rig] in !rig.origin.requests("/v0/item/1.").isEmpty }
    rig.sandbox.change(item: 1, ["score": 999, "kids": [901]])
    rig.sandbox.change(item: 901, ["type": "comment", "text": "later"])
    try await serve(request)
    try await finish(slow)
    let story = try rig.cache.entry(source: "hn", id: "1")
    #expect(story?.entry.score == 999)
    #expect(story?.thread?.comments.map(\.text) == ["later"])
  }

  @Test func whatASlowRefreshFetchesLastStillWins() async throws {
    let slow = try await startRefresh(heldAt: "/v0/topstories.json")
    rig.sandbox.change(item: 1, ["score": 999])
    try await serve(.entry(source: "hn", id: "1"))
    rig.sandbox.change(item: 1, ["score": 1000])
    try await finish(slow)
    #expect(try rig.entries()?.first?.score == 1000)
  }

  @Test(arguments: ["videos", "channels"])
  func countsThatALightRefreshCarriesOverDoNotOverwriteFetchedOnes(key: String) async throws {
    let channel = rig.origin.youTube.withLock { $0.addChannel("@one", uploads: 1) }
    let id = try #require(rig.origin.youTube.current.uploads(of: channel).first)
    let keys = JSON.object([JSON.Member(key, .string(key == "videos" ? id : channel))])
    try rig.sandbox.configure(["yt": rig.sandbox.youTube(keys.merging(["every": "30m"]))])
    try await rig.once()
    let worker = try await rig.makeWorker()
    rig.origin.youTube.withLock { $0.videos[id]?.views = 999 }
    rig.origin.interceptor.withLock { [release] interceptor in
      interceptor = { $0.query["part"] == "statistics" && !release.attend() ? .hangUp : nil }
    }
    try rig.cache.submit(.entry(source: "yt", id: id))
    let fetch = try await worker.startCycle(.due)
    try await eventually { [release] in release.missingCount == 1 }
    rig.advance(.minutes(30))
    #expect(try await worker.finish(worker.startCycle(.due)).activity.notModified == 1)
    try await finish(fetch)
    #expect(try rig.sandbox.sql("SELECT view_count FROM youtube_videos") == ["999"])
  }

  @Test func aPageThatComesAfterAClearLeavesNothing() async throws {
    rig.sandbox.rank([1, 2, 3])
    try rig.sandbox.configure(["hn": rig.sandbox.hackerNews(["page_size": 2])])
    try await rig.once()
    let worker = try await rig.makeWorker()
    hold("/v0/item/3.json")
    try rig.cache.submit(.more("hn/top"))
    let more = try await worker.startCycle(.due)
    try await eventually { [release] in release.missingCount == 1 }
    try await rig.pruner.clear([])
    #expect(await Task.detached(operation: release.attend).value)
    #expect(try await worker.finish(more).complaints.contains("cleared in the meantime"))
    #expect(try rig.ids() == nil)
    #expect(try rig.sandbox.tables.count(.responses) == 0)
  }

  private func hold(_ path: String) {
    rig.origin.interceptor.withLock { [release] interceptor in
      interceptor = { $0.path == path && !release.attend() ? .hangUp : nil }
    }
  }

  private func startRefresh(heldAt path: String) async throws -> Cycle {
    hold(path)
    return try await worker.startCycle(.lists(worker.config.lists(named: "hn/top")))
  }

  private func serve(_ request: WorkerRequest) async throws {
    try rig.cache.submit(request)
    #expect(try await worker.finish(worker.startCycle(.due)).complaints == "")
  }

  private func finish(_ cycle: Cycle) async throws {
    // This blocks until the held request has come, so it is not for the loop.
    let hasMet = await Task.detached(operation: release.attend).value
    #expect(hasMet)
    #expect(try await worker.finish(cycle).complaints == "")
  }
}
