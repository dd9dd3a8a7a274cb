import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct FeedAndJSONTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  @Test func opmlGivesAListForEachFeedAndTheLatestOfAll() async throws {
    for (path, year) in [("/a", 2001), ("/b", 2002)] {
      rig.origin.serve(
        path,
        "<rss><channel><item><guid>1</guid><pubDate>\(year)-01-01</pubDate></item></channel></rss>")
    }
    let outlines = ["/a", "/b", "/dead", "/a"].map {
      "<outline TEXT='Q&A Blog' xmlurl='\(rig.origin.url)\($0)'/>"
    }
    try sandbox.write(
      "<opml><body><outline text='Folder'>\(outlines.joined())</outline></body></opml>",
      to: "subs.opml")
    try sandbox.configure(["subs": ["type": "feed", "opml": "subs.opml"] as JSON])
    #expect(try await rig.once().failures.count == 1)
    let first = try #require(try rig.entries("subs/latest"))
    #expect(try rig.cache.lists().count == 4)
    #expect(try first.count == 2 && first.last?.id == rig.ids("subs/q-a-blog")?.first)
    try sandbox.write(
      "<opml><body>\(outlines.prefix(3).reversed().joined())<outline xmlUrl='exec:x'/></body></opml>",
      to: "subs.opml")
    try await rig.cron(after: .days(1))
    #expect(try rig.entries("subs/latest")?.map(\.firstSeenAt) == first.map(\.firstSeenAt))
  }

  @Test func aPostDatedInTheFutureKeepsItsDateButSinksInTheLatest() async throws {
    func serve(_ path: String, id: String, date: String) {
      let item = "<item><guid>\(id)</guid><title>\(id)</title><pubDate>\(date)</pubDate></item>"
      rig.origin.serve(path, "<rss><channel>\(item)</channel></rss>")
    }
    let outlines = ["/a", "/b"].map { "<outline xmlUrl='\(rig.origin.url)\($0)'/>" }
    try sandbox.write("<opml><body>\(outlines.joined())</body></opml>", to: "subs.opml")
    try sandbox.configure(["subs": ["type": "feed", "opml": "subs.opml"] as JSON])
    serve("/a", id: "mistyped", date: "2099-01-01T00:00:00Z")
    serve("/b", id: "old", date: "2001-01-01T00:00:00Z")
    try await rig.once()
    #expect(try rig.entries("subs/latest")?.map(\.title) == ["mistyped", "old"])

    rig.advance(.days(1))
    serve("/b", id: "new", date: rig.clock.now.timestamp)
    try await rig.once()
    let latest = try #require(try rig.entries("subs/latest"))
    #expect(latest.map(\.title) == ["new", "mistyped"])
    #expect(latest.last?.publishedAt?.timestamp == "2099-01-01T00:00:00Z")
  }

  @Test func onlyTheFirstMegabyteOfATextIsSearchedAndAllOfItIsForgotten() async throws {
    let filling = String(repeating: "é ", count: 400_000)
    try sandbox.configure(["api": sandbox.source("json", "/a")])
    for first in ["alpha", "beta"] {
      rig.origin.serve("/a", #"[{"id": 1, "text": "\#(first) \#(filling) omega"}]"#)
      try await rig.once()
    }
    let counts = try ["alpha", "beta", "omega"].map { try rig.cache.search($0).count }
    #expect(counts == [0, 1, 0])
    #expect(try rig.entries("api")?.first?.text?.hasSuffix("omega") == true)

    rig.advance(.days(7))
    #expect(try await rig.pruner.prune().entries == 1)
    #expect(try !sandbox.tables.isIndexed("beta OR é"))
  }

  @Test(arguments: [["A B", "A B C", "B C", "C"], ["A", "B A", "C B", "D C B"]])
  func aRepeatedIDStaysWithItsPost(documents: [String]) async throws {
    try sandbox.configure(["blog": sandbox.source("feed", "/a")])
    var ids: [String?: String] = [:]
    for titles in documents {
      let items = titles.words.map { "<item><guid>same</guid><title>\($0)</title></item>" }
      rig.origin.serve("/a", "<rss><channel>\(items.joined())</channel></rss>")
      try await rig.once()
      for entry in try rig.entries("blog") ?? [] {
        #expect(ids.updateValue(entry.id, forKey: entry.title) ?? entry.id == entry.id)
      }
    }
    #expect(Set(ids.values).count == ids.count && ids.count >= 3)
  }

  @Test func fieldsAreMappedAndTheRestStaysInDetails() async throws {
    let item =
      #"{"n": 12345678901234567890, "a/b": {"name": "Ann", "age": 3}, "title": "T", "at": 1000000000000, "score": "many"}"#
    rig.origin.serve("/a", #"{"data": [[\#(item)]]}"#)
    let fields: JSON = ["id": "/n", "author": "/a~1b/name", "published_at": "/at"]
    try sandbox.configure([
      "api": sandbox.source("json", "/a", ["items": "/data/0", "fields": fields])
    ])
    try await rig.once()
    let entry = try #require(try rig.entries("api")?.first)
    #expect(
      [entry.id, entry.author, entry.title, entry.details] == [
        "12345678901234567890", "Ann", "T", #"{"a/b":{"age":3},"score":"many"}"#,
      ])
    #expect(entry.publishedAt?.unixSeconds == 1_000_000_000)
  }

  @Test func invalidDataIsNotAConnectivityErrorAndAnEmptyListIsValid() async throws {
    try sandbox.configure(["api": sandbox.source("json", "/a")])
    rig.origin.serve("/a", #"[{"id": 1}]"#)
    try await rig.once()
    for (reply, code) in [
      (Reply(#"[{"no": "id"}]"#), CacheError.Code.invalidData), (.hangUp, .connectivity),
    ] {
      rig.origin.route("/a", reply: reply)
      #expect(try await rig.ask(.refresh("api"))?.error?.code == code)
      #expect(try rig.ids("api") == ["1"])
    }
    rig.origin.serve("/a", "[]")
    try await rig.once()
    #expect(try rig.ids("api") == [])
  }

  @Test(arguments: [false, true]) func pagingFollowsNextUntilItLoopsAndStoresNoSecret(
    isURLSecret: Bool
  ) async throws {
    try sandbox.write(rig.origin.url + "/a?token=page-secret", to: "url.txt")
    let url: JSON = isURLSecret ? ["url": ["file": "url.txt"] as JSON] : [:]
    rig.origin.route("/a") { request in
      let page = request.query["page"].flatMap { Int($0) } ?? 0
      let body: JSON = [
        "items": [["id": page] as JSON],
        "next": "?page=\((page + 1) % 3)&token=\(request.query["token"] ?? "")",
      ]
      return Reply(body.text, status: request.query["token"] == "page-secret" ? 200 : 401)
    }
    try sandbox.configure([
      "api": sandbox.source(
        "json", "/a?token=page-secret", url.merging(["items": "/items", "next": "/next"]))
    ])
    try await rig.once()
    for _ in 1...4 { try await rig.ask(.more("api")) }
    #expect(try rig.ids("api") == ["0", "1", "2"])
    #expect(try rig.summary("api")?.hasMore == false)
    #expect(try await !sandbox.stores("page-secret"))
  }

  @Test(arguments: [404, 410], [false, true])
  func aLaterPageThatIsGoneEndsItsListAndStopsNothing(status: Int, isByID: Bool) async throws {
    func serve(first: [Int], second: Reply) {
      let items = first.map { ["id": $0] as JSON }
      let body: JSON = ["items": items, "next": "?after=1"]
      rig.origin.route("/a") { $0.query["after"] == nil ? Reply(body.text) : second }
    }
    let paging: JSON = isByID ? ["next_after": "after"] : ["next": "/next"]
    let keys = paging.merging(["items": "/items", "every": "1m"])
    try sandbox.configure(["api": sandbox.source("json", "/a", keys)])
    serve(first: [1], second: Reply(#"{"items": [{"id": 2}]}"#))
    try await rig.once()
    try await rig.ask(.more("api"))
    #expect(try rig.ids("api") == ["1", "2"])

    serve(first: [3, 1], second: Reply("", status: status))
    #expect(try await rig.cron(after: .minutes(1)).complaints.contains("a later page is gone"))
    #expect(try rig.ids("api") == ["3", "1"])
    serve(first: [4, 3, 1], second: Reply("", status: status))
    #expect(try await rig.cron(after: .minutes(1)).complaints == "")
    #expect(try rig.ids("api") == ["4", "3", "1"])
  }
}
