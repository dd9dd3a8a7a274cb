import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct PagingTests {
  private static let ways: [JSON] = [
    [:], ["next": "/next"], ["next_cursor": "/cursor", "cursor_param": "from"],
    ["next_after": "from"], ["page_param": "page"], ["offset_param": "from"],
    ["body": [:] as JSON, "next_cursor": "/cursor", "cursor_param": "/in/from"],
    ["body": [:] as JSON, "offset_param": "/in/from"], ["body": [:] as JSON],
  ]

  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func configure(_ keys: JSON, at path: String = "/a") throws {
    try sandbox.configure(["a": sandbox.source("json", path, keys.merging(["items": "/data"]))])
  }

  /// Serves the ids from 1, with every kind of paging at once. The last page names a next one too,
  /// which is empty and names none.
  private func serve(count: Int, pageSize: Int = 3) {
    rig.origin.route("/a") { request in
      let page = request.query["page"].flatMap { Int($0) }
      let from =
        request.query["from"].flatMap { Int($0) } ?? JSON(text: request.body)?["in"]["from"].int
      let start = from ?? page.map { ($0 - 1) * pageSize } ?? 0
      let ids = (1...count).dropFirst(start).prefix(pageSize)
      guard !ids.isEmpty else { return Reply(#"{"data": []}"#).conditional(on: request) }
      let next = start + pageSize
      let body: JSON = ["data": ids.map { item("\($0)") }, "cursor": next, "next": "?from=\(next)"]
      let reply = Reply(body.text).conditional(on: request)
      guard reply.status == 200 else { return reply }
      let link = ["Link": "</a?from=\(next)>; rel=next"]
      return Reply(body.text, headers: reply.headers.merging(link) { $1 })
    }
  }

  @Test(arguments: ways) func eachWayKeepsItsPagesAndGoesOnToTheEnd(keys: JSON) async throws {
    serve(count: 8)
    try configure(keys.merging(["pages": 2]))
    try await rig.once()
    #expect(try rig.ids("a") == (1...6).ids)
    #expect(try rig.cache.list("a", page: 2)?.entries.map(\.id) == (4...6).ids)
    for _ in 1...3 { try await rig.ask(.more("a")) }
    #expect(try rig.ids("a") == (1...8).ids && rig.summary("a")?.hasMore == false)
    #expect(try rig.statuses().count == 4 && rig.summary("a")?.pageSize == 3)

    let revision = try rig.summary("a")?.revision
    #expect(try await rig.cron(after: .minutes(29)).complaints == "")
    #expect(try rig.summary("a")?.revision == revision)
    #expect(Set(rig.statuses()) == [keys["body"].isNull ? 304 : 200])
  }

  @Test func pagesThatCannotFitAreNotAllFetched() async throws {
    rig.origin.route("/a") { request in
      let text = String(repeating: "word ", count: 60_000)
      return Reply([item(request.query["page"] ?? "1", ["text": text])].json.text)
    }
    try sandbox.configure(
      ["a": sandbox.api("a", ["page_param": "page", "pages": 100])], limits: ["max_size": "1MB"])
    #expect(try await rig.once().complaints.contains("left out to stay within limits.max_size"))
    try await rig.cron(after: .hours(1))
    #expect(rig.statuses().count == 4)
  }

  @Test func aLongListWithoutValidatorsIsReadFromItsSavedPagesUpToTheOneThatHasChanged()
    async throws
  {
    func serve(lastID: String) {
      rig.origin.route("/a") { request in
        let page = request.query["page"] ?? "1"
        let padding = String(repeating: " ", count: 6_000_000)
        return Reply([item(page == "5" ? lastID : page)].json.text + padding)
      }
    }
    try sandbox.configure(["a": sandbox.api("a", ["page_param": "page", "pages": 5])])
    for lastID in ["old", "new"] {
      serve(lastID: lastID)
      try await rig.once()
      #expect(try rig.ids("a") == (1...4).ids + [lastID] && rig.statuses().count == 5)
    }
  }

  @Test(arguments: 1...12) func anyNumberOfPagesGivesJustThoseItems(seed: Int) async throws {
    var random = SeededGenerator(seed: seed)
    let count = random.int(1...20)
    let pageSize = random.int(1...6)
    let pages = random.int(1...6)
    serve(count: count, pageSize: pageSize)
    try configure(Self.ways[seed % Self.ways.count].merging(["pages": pages]))
    #expect(try await rig.once().complaints == "")
    #expect(try rig.ids("a") == (1...min(count, pages * pageSize)).ids)
  }

  @Test func aCursorThatLeadsBackEndsTheList() async throws {
    rig.origin.route("/a") { request in
      let body: JSON = [
        "data": [item("\(Int.random(in: 0...Int.max))")],
        "cursor": request.query["from"] == "x" ? "y" : "x",
      ]
      return Reply(body.text)
    }
    try configure(["next_cursor": "/cursor", "cursor_param": "from", "pages": 50])
    try await rig.once()
    #expect(try rig.statuses().count == 3 && rig.summary("a")?.hasMore == false)
  }

  /// Serves pages of these ids, each of which names the next in every way.
  private func serve(pages: [[String]]) {
    rig.origin.route("/a") { request in
      let number = request.query["from"].flatMap { Int($0) } ?? 0
      let next = number + 1 < pages.count ? number + 1 : nil
      let link = next.map { "?from=\($0)" }
      let body: JSON = ["data": pages[number].map { item($0) }, "cursor": next, "next": link]
      return Reply(body.text, headers: link.map { ["Link": "<\($0)>; rel=next"] } ?? [:])
    }
  }

  @Test(arguments: ways.prefix(3))
  func aPageWithNothingNewThatNamesTheNextIsNotTheEnd(keys: JSON) async throws {
    serve(pages: [[], ["1", "2"], [], [], ["2"], ["3"]])
    try configure(keys.merging(["pages": 9]))
    #expect(try await rig.once().complaints == "" && rig.warnings.isEmpty)
    #expect(try rig.ids("a") == ["1", "2", "3"] && rig.summary("a")?.hasMore == false)
    #expect(try rig.summary("a")?.pageSize == 30)
  }

  @Test func whatAnEarlierReleaseHadLeftBehindAnEmptyPageDoesNotArrive() async throws {
    serve(pages: [["1"], []])
    let keys: JSON = ["items": "/data", "next": "/next", "pages": 5]
    try sandbox.configure(["a": sandbox.source("json", "/a", keys), "f": filter(from: "a")])
    var (ofList, ofFilter) = (Subscriber(), Subscriber())
    try await rig.once()
    #expect(try ofList.news(on: "a", of: rig) + ofFilter.news(on: "f", of: rig) == ["1", "1"])
    try sandbox.tables.markAsJustUpgraded()
    for (pages, news) in [([["0", "1"], [], ["2"]], "0"), ([["0", "1"], [], ["2", "3"]], "3")] {
      serve(pages: pages)
      try await rig.cron(after: .hours(1))
      #expect(try rig.ids("f")?.sorted() == pages.flatMap(\.self))
      #expect(try ofList.news(on: "a", of: rig) + ofFilter.news(on: "f", of: rig) == [news, news])
    }
  }

  @Test(arguments: [
    ("endCursor", "hasNextPage", 1), ("cursor", "has_more", 1), ("startCursor", "hasNextPage", 2),
    ("startCursor", "hasPreviousPage", 1), ("start_cursor", "has_next_page", 2),
  ])
  func aFlagBesideTheCursorEndsTheList(cursor: String, flag: String, requests: Int) async throws {
    rig.origin.serve(
      "/a", #"{"data": [{"id": 1}], "info": {"\#(cursor)": "a", "\#(flag)": false}}"#)
    try configure(["next_cursor": "/info/\(cursor)", "cursor_param": "from", "pages": 3])
    try await rig.once()
    #expect(try rig.statuses().count == requests && rig.summary("a")?.hasMore == false)
  }

  @Test(arguments: [("null", true), ("{}, {}, {}", false)])
  func itemsWithoutIDsAreCountedOverAllPages(last: String, isLoaded: Bool) async throws {
    rig.origin.route("/a") { request in
      Reply(#"{"data": [\#(request.query["p"] == nil ? #"{"id": 1}, {"id": 2}"# : last)]}"#)
    }
    try configure(["page_param": "p", "pages": 2])
    #expect(try await rig.once().complaints.contains("have no id") != isLoaded)
    #expect(try rig.ids("a") == (isLoaded ? ["1", "2"] : nil))
  }

  @Test func anItemWithoutAnIDIsSkippedAndCountsForTheOffset() async throws {
    let items: [JSON] = [item("1"), .null, item("2"), ["type": "advert"], item("3"), item("4")]
    rig.origin.route("/a") { request in
      let start = request.query["from"].flatMap { Int($0) } ?? 0
      return Reply((["data": Array(items.dropFirst(start).prefix(2))] as JSON).text)
    }
    try configure(["offset_param": "from", "pages": 3])
    #expect(try await rig.once().complaints == "" && rig.ids("a") == (1...4).ids)
    #expect(rig.warnings.map { $0.hasPrefix("a: skipped 1 of 2 items: item 2 has no") } == [true])
    rig.origin.serve("/a", #"{"data": [{"id": 9}, null, {"message": "maintenance"}]}"#)
    #expect(try await rig.once().complaints.contains("fields.id") && rig.ids("a") == (1...4).ids)
  }

  @Test func countingGoesOnFromTheURLsOwnNumber() async throws {
    rig.origin.route("/a") { Reply(#"{"data": [{"id": "\#($0.query["page"] ?? "")"}]}"#) }
    try configure(["page_param": "page", "pages": 3], at: "/a?page=0")
    try await rig.once()
    #expect(try rig.ids("a") == ["0", "1", "2"])
  }

  @Test(arguments: [
    (Reply("", status: 404), true), (Reply("", status: 400), true), (Reply("", status: 204), true),
    (Reply(#"{"data": null}"#), true), (Reply(#"{"error": "busy"}"#), false),
    (Reply("", status: 500), false),
  ])
  func aPagePastTheEndIsNoFailureButABrokenOneIs(second: Reply, isEnd: Bool) async throws {
    rig.origin.route("/a") { $0.query["page"] == nil ? Reply(#"{"data": [{"id": 1}]}"#) : second }
    try configure(["page_param": "page", "pages": 3])
    #expect(try await rig.once().complaints.isEmpty == isEnd)
    #expect(try rig.ids("a") == (isEnd ? ["1"] : nil))
  }

  @Test func aLinkThatComesWithTheSameBodyIsNoticedAndStoresNoSecret() async throws {
    let body = #"{"data": [{"id": 1}]}"#
    rig.origin.route("/a", reply: Reply(body))
    try configure([:], at: "/a?key=link-secret")
    try await rig.once()
    #expect(try rig.summary("a")?.hasMore == false)
    rig.origin.route("/a", reply: Reply(body, headers: ["Link": "<b?key=link-secret>; rel=next"]))
    rig.origin.route("/b") { Reply(#"{"data": [{"id": "\#($0.query["key"]?.count ?? 0)"}]}"#) }
    try await rig.once()
    try await rig.ask(.more("a"))
    #expect(try rig.ids("a") == ["1", "11"])
    #expect(try await !sandbox.stores("link-secret"))
  }

  @Test(arguments: [[:], ["next_cursor": "/cursor", "cursor_param": "t"]] as [JSON])
  func aHeadersSecretInTheNextPagesURLIsNotStored(keys: JSON) async throws {
    rig.origin.route("/a") { request in
      let body: JSON = [
        "data": [item("\(request.query["t"]?.count ?? 0)")], "cursor": "header-secret",
      ]
      return Reply(body.text, headers: ["Link": "<?t=header-secret>; rel=next"])
    }
    try configure(keys.merging(["pages": 2, "headers": ["X-T": "header-secret"] as JSON]))
    try await rig.once()
    #expect(try rig.ids("a") == ["0", "13"])
    #expect(try await !sandbox.stores("header-secret"))
  }

  @Test(
    arguments: [
      (["next_cursor": "/cursr", "cursor_param": "from"], #"did you mean "/cursor"?"#),
      (["next": "/links/next"], #"did you mean "/next"?"#),
      (["offset_param": "skip"], "page 2 repeats the first"),
    ] as [(JSON, String)])
  func pagingThatIsSetWronglyIsAWarning(keys: JSON, warning: String) async throws {
    serve(count: 8)
    try configure(keys.merging(["pages": 3]))
    #expect(try await rig.once().complaints == "")
    #expect(rig.warnings.map { $0.contains(warning) } == [true], "\(rig.warnings)")
  }

  @Test func aResponseThatWasSavedWithoutItsLinkDoesNotHideThePages() async throws {
    serve(count: 8)
    try configure(["next": "/next"])
    try await rig.once()
    try configure(["pages": 2])
    try await rig.once()
    #expect(try rig.ids("a") == (1...6).ids)
  }

  @Test func aJSONFeedHasMore() async throws {
    for (path, ids, next) in [("/f", [1, 2], "g"), ("/g", [2, 3], "/f")] {
      let feed: JSON = ["version": "1.1", "items": ids.map { item("\($0)") }, "next_url": next]
      rig.origin.serve(path, feed.text)
    }
    try sandbox.configure(["f": sandbox.source("feed", "/f", ["every": "1m"])])
    try await rig.once()
    #expect(try rig.ids("f") == ["1", "2"] && rig.summary("f")?.pageSize == 2)
    try await rig.ask(.more("f"))
    try await rig.cron(after: .minutes(1))
    #expect(try rig.ids("f") == ["1", "2", "3"])
    try await rig.ask(.more("f"))
    #expect(try rig.ids("f") == ["1", "2", "3"] && rig.summary("f")?.hasMore == false)
    try await rig.once()
    #expect(try rig.ids("f") == ["1", "2"] && rig.summary("f")?.hasMore == true)
  }
}
