import FoundationEssentials
import Glibc
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Synchronization
import Testing

@testable import SyncCache
@testable import SyncEngine

/// What a refresh does, and does not do, when the origin has nothing new.
struct UnchangedTests {
  static let kinds = ["feed", "json", "hn", "users", "channel", "playlist", "videos", "keyless"]
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func source(_ kind: String) -> JSON {
    let channel = rig.origin.youTube.withLock { $0.addChannel("@one", uploads: 4) }
    let videos = rig.origin.youTube.current.uploads(of: channel)
    rig.origin.youTube.withLock { $0.playlists["PLmadeupplaylist01"] = videos }
    rig.origin.hackerNews.withLock { $0.users["ann"] = ["id": "ann", "karma": 1] }
    sandbox.publish("a", posts: 1...3)
    rig.origin.serve("/j", #"[{"id": 1}, {"id": 2}]"#)
    let atom = """
      <feed xmlns="http://www.w3.org/2005/Atom" xmlns:yt="http://www.youtube.com/xml/schemas/2015">\
      <entry><yt:videoId>aaaaaaaaaaa</yt:videoId></entry></feed>
      """
    rig.origin.route("/feeds/videos.xml", reply: Reply(atom))
    rig.origin.route("/oembed", reply: Reply(#"{"title": "A video"}"#))
    return switch kind {
    case "feed": sandbox.source("feed", "/a")
    case "json": sandbox.source("json", "/j")
    case "hn": sandbox.hackerNews(["page_size": 3])
    case "users": sandbox.hackerNews(["lists": [String](), "users": "ann"])
    case "channel": sandbox.youTube(["channels": channel])
    case "playlist": sandbox.youTube(["playlists": "PLmadeupplaylist01"])
    case "videos": sandbox.youTube(["videos": videos])
    default: sandbox.youTube(["channels": channel, "videos": videos, "api_key": false])
    }
  }

  private func secondsSinceRefresh() throws -> Set<Int> {
    let times = try sandbox.sql("SELECT refreshed_at FROM entries").compactMap { Int($0) }
    return Set(times.map { rig.clock.now.unixSeconds - $0 })
  }

  @Test(arguments: kinds) func everyKindIsConfirmedWithoutBodiesOrRewriting(kind: String)
    async throws
  {
    try sandbox.configure(["s": source(kind)], limits: ["max_responses": 0])
    try await rig.once()
    let first = rig.statuses()
    let revisions = try rig.cache.lists().map(\.revision)
    try sandbox.tables.forbid(.changeOfEntry, .newBody, .newPlaceOnList)
    if kind != "keyless" { try sandbox.tables.forbid(.changeOfResponse) }
    // A channel is attached to its list, and confirmed apart from it.
    try sandbox.tables.forbid(
      .timesOfListedEntry)
    rig.advance(.minutes(10))
    #expect(try await rig.once().complaints == "")
    // YouTube sends no validators without a key.
    #expect(rig.statuses() == first.map { _ in kind == "keyless" ? 200 : 304 })
    #expect(try secondsSinceRefresh() == [0])
    #expect(try rig.cache.lists().map(\.revision) == revisions)
  }

  @Test(arguments: [304, 200]) func anUnchangedFeedTouchesNoEntryAndReadsNoBody(status: Int)
    async throws
  {
    let feed = "<rss><channel><item><guid>1</guid><title>A</title></item></channel></rss>"
    status == 304 ? rig.origin.serve("/a", feed) : rig.origin.route("/a", reply: Reply(feed))
    try sandbox.configure(["s": sandbox.source("feed", "/a", ["every": "1h"])])
    try await rig.once()
    try sandbox.tables.forbid(.timesOfAnyEntry, .newBody)
    if status == 304 { try sandbox.tables.damageBodies() }
    #expect(try await rig.cron(after: .hours(1)).complaints == "")
    #expect(rig.statuses() == [200, status])
    let entry = try #require(try rig.cache.entry(source: "s", id: "1"))
    #expect(entry.entry.refreshedAt == rig.clock.now)
    #expect(entry.staleAt == rig.clock.now + .hours(2))
  }

  @Test func anEntryThatLeavesKeepsItsLastConfirmationAndExpiresByIt() async throws {
    sandbox.publish("a", posts: [1, 2])
    try sandbox.configure(["s": sandbox.source("feed", "/a")])
    try await rig.once()
    try await rig.cron(after: .days(1))
    let lastSeen = rig.clock.now
    sandbox.publish("a", posts: [2])
    for _ in 1...6 { try await rig.cron(after: .days(1)) }
    #expect(try rig.cache.entry(source: "s", id: "1")?.entry.refreshedAt == lastSeen)
    try await rig.cron(after: .days(1))
    #expect(try sandbox.tables.entryIDs() == ["2"])
  }

  @Test func anEntryOfTwoListsIsConfirmedByEither() async throws {
    let channel = rig.origin.youTube.withLock { $0.addChannel("@one", uploads: 2) }
    let videos = rig.origin.youTube.current.uploads(of: channel)
    try sandbox.configure(["yt": sandbox.youTube(["channels": channel, "videos": videos])])
    try await rig.once()
    for list in ["yt/videos", "yt/\(channel)", "yt/videos"] {
      rig.advance(.minutes(1))
      try await rig.ask(.refresh(list))
      #expect(try rig.entries("yt/videos")?.map(\.refreshedAt) == [rig.clock.now, rig.clock.now])
    }
  }

  @Test(arguments: ["hn/top", "hn/new"])
  func anEntryKeepsTheTimesThatAClearedListHasLentIt(cleared: String) async throws {
    sandbox.rank([1, 2])
    sandbox.rank([2, 3], in: "new")
    try sandbox.configure(["hn": sandbox.hackerNews()])
    try await rig.once()
    rig.advance(.minutes(1))
    try await rig.ask(.refresh(cleared))
    try await rig.pruner.clear([cleared])
    #expect(try rig.cache.entry(source: "hn", id: "2")?.entry.refreshedAt == rig.clock.now)
  }

  @Test func aChangedFeedWritesOnlyThePostsThatChanged() async throws {
    sandbox.publish("a", posts: [1, 2])
    try sandbox.configure(["s": sandbox.source("feed", "/a")])
    try await rig.once()
    try sandbox.tables.forbid(.changeOfEntry)
    sandbox.publish("a", posts: [3, 1, 2])
    #expect(try await rig.once().complaints == "")
    #expect(try rig.entries("s")?.map { $0.text?.words.first } == ["aword3", "aword1", "aword2"])
    try sandbox.tables.checkSearchIndex()
  }

  @Test func a304ForAPageThatIsNoLongerSavedIsAskedAgainInFull() async throws {
    rig.origin.serve("/1", #"{"items": [{"id": 1}], "next": "/2"}"#)
    rig.origin.serve("/2", #"{"items": [{"id": 2}]}"#)
    let keys: JSON = ["items": "/items", "next": "/next", "every": "1m"]
    try sandbox.configure(["s": sandbox.source("json", "/1", keys)], limits: ["max_responses": 0])
    try await rig.once()
    try await rig.ask(.more("s"))
    try await rig.cron(after: .minutes(1))
    rig.statuses()
    try await rig.cron(after: .minutes(1))
    #expect(rig.statuses() == [304, 304])
    rig.origin.serve("/2", #"{"items": [{"id": 3}]}"#)
    try await rig.cron(after: .minutes(1))
    #expect(rig.statuses() == [304, 200, 200])
    #expect(try rig.ids("s") == ["1", "3"])
  }

  @Test func aResponseWithoutABodyIsHiddenAndGoesWhenItsListIsNoLongerCurrent() async throws {
    sandbox.publish("a", posts: [1])
    try sandbox.configure(["s": sandbox.source("feed", "/a")], limits: ["max_responses": 0])
    try await rig.once()
    #expect(try sandbox.sql("SELECT url FROM responses") == [])
    #expect(try rig.cache.status()?.responses.total == 0 && sandbox.tables.count(.responses) == 1)
    sandbox.publish("b", posts: [1])
    try sandbox.configure(["s": sandbox.source("feed", "/b")], limits: ["max_responses": 0])
    try await rig.once()
    #expect(try sandbox.tables.count(.responses) == 1)
  }

  @Test func aListIsNotTakenForUnchangedByAReplyThatOnlyAnotherHasRead() async throws {
    sandbox.rank([1])
    sandbox.rank([1], in: "new")
    try sandbox.configure(["hn": sandbox.hackerNews()], limits: ["max_responses": 0])
    try await rig.once()
    sandbox.change(item: 1, ["dead": true])
    try await rig.ask(.refresh("hn/top"))
    rig.statuses()
    try await rig.ask(.refresh("hn/new"))
    #expect(try rig.ids("hn/new") == [] && rig.statuses() == [304, 200])
  }

  @Test func movedCountsCostNoFurtherUnitWhenNoBodyIsSaved() async throws {
    try sandbox.configure(["s": source("channel")], limits: ["max_responses": 0])
    try await rig.once()
    let firstCost = rig.statuses().count
    rig.origin.youTube.withLock { for id in $0.videos.keys { $0.videos[id]?.views = 5 } }
    try await rig.once()
    #expect(rig.statuses().count == firstCost)
    #expect(try sandbox.sql("SELECT DISTINCT view_count FROM youtube_videos") == ["5"])
  }

  @Test func aVideoThatIsListedBeforeItCanBeLookedUpIsLookedForAgainAtNoFurtherCost() async throws {
    try sandbox.configure(["s": source("playlist")], limits: ["max_responses": 0])
    let none = Reply(#"{"etag": "a", "items": []}"#)
    rig.origin.interceptor.withLock { $0 = { $0.path.hasSuffix("/videos") ? none : nil } }
    try await rig.cron()
    rig.origin.interceptor.withLock { $0 = nil }
    rig.statuses()
    try await rig.cron(after: .minutes(30))
    #expect(try rig.ids("s/PLmadeupplaylist01")?.count == 4)
    #expect(rig.origin.requests("/youtube/v3/playlistItems").count == 1)
  }

  @Test func listsThatShareAMovingStoryStayConditional() async throws {
    sandbox.rank([1, 2])
    sandbox.rank([1, 3], in: "new")
    try sandbox.configure(["hn": sandbox.hackerNews()], limits: ["max_responses": 0])
    for score in 1...3 {
      sandbox.change(item: 1, ["score": score])
      rig.statuses()
      try await rig.once()
    }
    #expect(rig.statuses().sorted() == [200, 304, 304, 304, 304])
  }

  @Test func aStoryThatAnotherJobHasChangedIsNotTakenForUnchanged() async throws {
    sandbox.change(item: 1, ["score": 1])
    try sandbox.configure(["hn": source("hn")], limits: ["max_responses": 0])
    try await rig.once()
    sandbox.change(item: 1, ["score": 2])
    try await rig.ask(.entry(source: "hn", id: "1"))
    sandbox.change(item: 1, ["score": 1])
    try await rig.once()
    #expect(try rig.entries()?.first?.score == 1)
  }

  @Test(arguments: ["cleared", "expired"])
  func aListThatGoesWhileItIsConfirmedIsLoadedAgain(fate: String) async throws {
    sandbox.publish("a", posts: [1])
    try sandbox.configure(["s": sandbox.source("feed", "/a")])
    try await rig.once()
    let meeting = Meeting(of: 2)
    rig.origin.interceptor.withLock {
      $0 = { $0.headers["if-none-match"] != nil && !meeting.attend() ? .hangUp : nil }
    }
    async let report = rig.once()
    try await eventually { meeting.missingCount == 1 }
    if fate == "cleared" { try await rig.pruner.clear(["s"]) } else { rig.advance(.days(8)) }
    #expect(await Task.detached(operation: meeting.attend).value)
    #expect(try await report.complaints == "")
    #expect(try rig.ids("s") == ["1"])
  }

  @Test func postsThatWereNotConvertedAreNotStoredInPlaceOfWholeOnes() async throws {
    sandbox.publish("a", posts: [1, 2])
    try sandbox.configure(["s": sandbox.source("feed", "/a")])
    try await rig.once()
    try sandbox.tables.misreadEntries()
    sandbox.publish("a", posts: [3, 1, 2])
    #expect(try await rig.once().complaints == "")
    #expect(try rig.entries("s")?.map { $0.text?.words.first } == ["aword3", "aword1", "aword2"])
    #expect(try rig.entries("s")?.compactMap(\.url) == [])
  }

  @Test func aCacheThatIsDeletedDuringARequestGetsWholePosts() async throws {
    sandbox.publish("a", posts: [1])
    try sandbox.configure(["s": sandbox.source("feed", "/a")])
    try await rig.once()
    sandbox.publish("a", posts: [2, 1])
    rig.origin.interceptor.withLock { [database = rig.database] in
      $0 = { request in
        guard request.headers["if-none-match"] != nil else { return nil }
        for suffix in ["", "-wal", "-shm"] { unlink(database + suffix) }
        return nil
      }
    }
    #expect(try await rig.once().complaints == "")
    #expect(try rig.entries("s")?.map { $0.text?.words.first } == ["aword2", "aword1"])
  }

  @Test func aNextPageThatAStoppedRefreshHasFoundIsNotForgotten() async throws {
    rig.origin.route("/1", reply: Reply(#"[{"id": 1}]"#))
    try sandbox.configure(["s": sandbox.source("json", "/1", ["pages": 2])])
    try await rig.once()
    rig.origin.route("/1", reply: Reply(#"[{"id": 1}]"#, headers: ["Link": "</2>; rel=next"]))
    rig.origin.route("/2", reply: .stall)
    let worker = try await rig.makeWorker()
    let hasAsked = Mutex(false)
    rig.origin.interceptor.withLock {
      $0 = { request in
        if request.path == "/2" { hasAsked.withLock { $0 = true } }
        return nil
      }
    }
    _ = try await worker.startCycle(.lists(worker.config.lists))
    try await eventually { hasAsked.withLock { $0 } }
    await worker.stop()
    rig.origin.route("/2", reply: Reply(#"[{"id": 2}]"#))
    try await rig.once()
    #expect(try rig.ids("s") == ["1", "2"])
  }

  @Test(arguments: ["release", "decoder"])
  func anotherDecoderReadsAnUnchangedFeedAgain(earlier: String) async throws {
    sandbox.publish("a", posts: [1])
    try sandbox.configure(["s": sandbox.source("feed", "/a")])
    try await rig.once()
    if earlier == "release" {
      try sandbox.tables.attributeListsToEarlierRelease()
    } else {
      try sandbox.tables.attributeFeedsToEarlierDecoder()
    }
    try sandbox.tables.misreadEntries()
    try await rig.once()
    #expect(rig.statuses() == [200, 200])
    #expect(try rig.entries("s")?.map(\.url) == [nil])
  }

  @Test func listsThatFinishTogetherShareACommitAndFailAlone() async throws {
    try sandbox.configure(["s": sandbox.feeds(12, posts: 1, size: 10)])
    _ = try await rig.makeWorker()
    try sandbox.tables.forbid(.newEntry(withTextLike: "f3word%"))
    let report = try await rig.once()
    #expect(report.outcomes.filter { $0.failure != nil }.map(\.subject) == ["s/f3"])
    #expect(try rig.ids("s/latest")?.count == 11)
    try sandbox.tables.checkSearchIndex()
  }

  @Test func aFeedIsAskedConditionallyWithoutItsDocumentBeingSaved() async throws {
    rig.sandbox.serve(titles: "a b", at: "/feed")
    try rig.sandbox.configure(["blog": rig.sandbox.source("feed", "/feed")])
    for _ in 1...2 { try await rig.once() }
    #expect(try rig.statuses() == [200, 304] && rig.titles("blog") == ["a", "b"])
    #expect(try rig.sandbox.sql("SELECT url FROM responses") == [])
  }
}
