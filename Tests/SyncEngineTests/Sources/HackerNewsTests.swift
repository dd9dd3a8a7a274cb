import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct HackerNewsTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  @Test func unchangedDataCostsOnly304sAndNoRevision() async throws {
    try await rig.once()
    let revision = try rig.summary()?.revision
    #expect(try rig.ids() == (1...30).ids)
    #expect(rig.statuses().count == 62)
    try await rig.once()
    #expect(Set(rig.statuses()) == [304])
    #expect(try rig.summary()?.revision == revision)
  }

  @Test func aChangedEntryRaisesEveryListThatHoldsIt() async throws {
    sandbox.rank([1], in: "new")
    try await rig.once()
    let before = try #require(try rig.summary("hn/new")?.revision)
    sandbox.change(item: 1, ["score": 999])
    try await rig.ask(.refresh("hn/top"))
    #expect(try rig.entries("hn/new")?.first?.score == 999)
    #expect(try #require(try rig.summary("hn/new")?.revision) > before)
  }

  @Test func oddItems() async throws {
    sandbox.rank(901...905)
    sandbox.change(item: 901, ["type": "job", "title": "R&D &amp;lt; <b>", "url": ""])
    sandbox.change(item: 903, ["dead": true])
    sandbox.change(item: 904, ["deleted": true])
    sandbox.change(
      item: 905,
      [
        "text": "It&#x27;s<p><pre><code>  a &lt; b\n</code></pre>", "descendants": -1,
        "url": "javascript:x",
      ])
    try await rig.once()
    let entries = try #require(try rig.entries())
    #expect(entries.map(\.kind) == [.job, .story])
    #expect(
      entries.map { [$0.title, $0.url, $0.text] } == [
        ["R&D &lt; <b>", nil, nil], [nil, nil, "It's\n\n  a < b"],
      ])
    #expect(entries.last?.commentCount == nil)
  }

  @Test func aFailingItemKeepsItsCopyForHalfItsLife() async throws {
    try await rig.once()
    rig.origin.route("/v0/item/2.json", reply: Reply("", status: 500))
    #expect(try await rig.cron(after: .days(3)).failures.isEmpty)
    #expect(try rig.ids() == (1...30).ids)
    #expect(rig.messages.contains("hn/top: going on without: item 2: HTTP 500"))
    #expect(try rig.summary()?.expiresAt == rig.clock.now + .days(4))
    try await rig.cron(after: .days(1))
    #expect(try rig.ids() == ["1"] + (3...30).ids)
  }

  @Test(arguments: [
    ("/v0/topstories.json", "<html>Log in</html>"), ("/v0/topstories.json", "null"),
    ("/v0/item/*", "[1, 2"),
    ("/v0/item/*", "null"),
  ])
  func aFailedRefreshChangesNothingAndSavesNoValidator(path: String, body: String) async throws {
    try await rig.once()
    sandbox.rank(31...60)
    rig.origin.serve(path, body)
    for _ in 1...2 { #expect(try await rig.once().complaints.contains("invalid data")) }
    #expect(
      body == "null" || rig.origin.requests(String(path.dropLast())).allSatisfy { $0.status == 200 }
    )
    #expect(try rig.ids() == (1...30).ids)
    #expect(try rig.summary()?.lastError != nil)
  }

  @Test func pagingFollowsTheRankingAsItWasAndEndsAfterHalfAnHour() async throws {
    try await rig.once()
    sandbox.rank(Array(200...204) + Array(1...100))
    try await rig.ask(.more("hn/top"))
    #expect(try rig.ids() == (1...60).ids)
    #expect(try rig.cache.list("hn/top", page: 2)?.entries.map(\.id) == (31...60).ids)
    try await rig.cron(after: .minutes(29))
    #expect(try rig.ids() == (200...204).ids + (1...55).ids)
    try await rig.cron(after: .minutes(5))
    #expect(try rig.ids()?.count == 30)
  }

  @Test func aThreadIsInDisplayOrderAndMarkedWhenCut() async throws {
    sandbox.change(item: 1, ["kids": [902, 901]])
    sandbox.change(item: 902, ["type": "comment", "deleted": true, "kids": [903, 1]])
    sandbox.change(item: 903, ["type": "comment", "by": "ann", "text": "a &gt; b", "kids": [904]])
    sandbox.change(item: 901, ["type": "comment", "by": "bo", "text": "second"])
    try sandbox.configure(["hn": sandbox.hackerNews(["threads": 1, "max_comments": 3])])
    try await rig.once()
    let thread = try #require(try rig.cache.entry(source: "hn", id: "1")?.thread)
    #expect(
      thread.comments.map { "\($0.id) \($0.depth) \($0.text ?? "removed")" } == [
        "902 0 removed", "903 1 a > b", "901 0 second",
      ])
    #expect(thread.isTruncated)
    rig.origin.route("/v0/item/903.json", reply: .hangUp)
    try await rig.once()
    #expect(
      try sandbox.sql("SELECT id FROM hn_comments WHERE story_id = 1 ORDER BY position") == [
        "902", "903", "901",
      ])
  }

  @Test(arguments: [(count: 51, isTruncated: true), (count: 0, isTruncated: false)])
  func aThreadThatItsStoryHasLeftBehindSaysSo(count: Int, isTruncated: Bool) async throws {
    func marks() throws -> [Bool?] {
      let story = try rig.cache.entry(source: "hn", id: "1")
      return [story?.isStale, story?.thread?.isTruncated]
    }
    sandbox.change(item: 1, ["kids": [901], "descendants": 1])
    sandbox.change(item: 901, ["type": "comment", "text": "first"])
    try await rig.once()
    try await rig.ask(.entry(source: "hn", id: "1"))
    sandbox.change(item: 1, ["score": 999])
    try await rig.once()
    #expect(try marks() == [false, false])

    sandbox.change(item: 1, ["descendants": count])
    try await rig.once()
    #expect(try marks() == [true, isTruncated])
    #expect(try sandbox.sql("SELECT truncated FROM hn_threads") == [isTruncated ? "1" : "0"])
    // The origin still lists one comment, whatever it counts.
    try await rig.ask(.entry(source: "hn", id: "1"))
    #expect(try marks() == [false, isTruncated])
  }

  @Test func aCommentThatIsNotThereYetTruncatesItsThread() async throws {
    sandbox.change(item: 1, ["kids": [901], "descendants": 0])
    try await rig.ask(.entry(source: "hn", id: "1"))
    #expect(try rig.cache.entry(source: "hn", id: "1")?.thread?.isTruncated == true)
  }

  @Test func theResponsesOfABatchThatIsRefusedAreSavedAndCounted() async throws {
    sandbox.rank(901...903)
    try sandbox.configure(["hn": sandbox.hackerNews(["lists": "top"])])
    for _ in 1...2 { #expect(try await rig.once().complaints.contains("such as 901")) }
    let activity = try rig.cache.status()?.activity
    #expect([activity?.downloaded, activity?.notModified] == [4, 4])
  }

  @Test func entriesOnDemand() async throws {
    rig.origin.hackerNews.withLock {
      $0.users["ann"] = ["id": "ann", "karma": 12, "about": "Hi &amp; bye"]
    }
    #expect(try await rig.ask(.entry(source: "hn", id: "user:ann"))?.error == nil)
    #expect(try sandbox.sql("SELECT id || karma || about FROM hn_users") == ["ann12Hi & bye"])
    for id in ["999", "user:../x", "-1"] {
      #expect(try await rig.ask(.entry(source: "hn", id: id))?.error?.code == .notFound)
    }
  }
}
