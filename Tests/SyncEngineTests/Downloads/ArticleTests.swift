import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct ArticleTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }
  var origin: Origin { rig.origin }

  init() async throws { rig = try await Rig() }

  @Test func theFirstOfEachListAreFetchedOnceAndCounted() async throws {
    sandbox.link("glacier glacier moraine gone tarn")
    origin.route("/a/gone", reply: Reply("", status: 404))
    let source = sandbox.api("blog", ["articles": 4])
    try sandbox.configure(["blog": source, "twin": source])
    let report = try await rig.once()
    #expect(report.failures.isEmpty && report.outcomes.count == 2)
    #expect(report.articleLines.first == "3 articles: 2 new, 1 missing")
    #expect(report.articleLines.last?.hasPrefix("  1: HTTP 404") == true)
    #expect(try await rig.once().articleLines.first == "3 articles: 2 saved before, 1 missing")
    #expect(rig.paths(under: "/a/") == ["/a/glacier", "/a/gone", "/a/moraine"])
    let article = try #require(try rig.detail("2")?.article)
    #expect(article.title == "On glacier" && article.wordCount == 46)
    #expect(try rig.detail("5")?.article == nil && rig.detail("5")?.articleError == nil)
  }

  @Test(arguments: [
    (Reply("%PDF-1.7"), "a PDF"), (Reply("", status: 410), "HTTP 410"),
    (Reply("<div id=app></div>", headers: ["Content-Type": "text/html"]), "no article"),
    (Reply(String(repeating: "<div>", count: 2000)), "nested more than"),
    (Reply.redirect(to: "/a/page"), "redirects"),
  ])
  func whatWouldFailAgainIsTriedOnlyForAReader(reply: Reply, cause: String) async throws {
    sandbox.link("page")
    origin.route("/a/page", reply: reply)
    try sandbox.configureBlog()
    #expect(try await rig.once().failures.isEmpty)
    let entry = try #require(try rig.detail("1"))
    #expect(entry.articleError?.contains(cause) == true)
    rig.paths()
    try await rig.cron(after: .days(2))
    try await rig.once()
    #expect(rig.paths(under: "/a/") == [])
    #expect(
      try await rig.ask(.article(of: entry.entry))?.error?.description.contains(cause) == true)
    origin.route("/a/page", nil)
    #expect(try await rig.ask(.article(of: entry.entry))?.error == nil)
    #expect(try rig.detail("1")?.article != nil && rig.detail("1")?.articleError == nil)
  }

  @Test(arguments: [
    ("Content-Type", "video/mp4", "video/mp4"), ("Content-Length", "99000000", "max_body"),
  ])
  func aHeadIsEnoughToSkipAPage(header: String, value: String, cause: String) async throws {
    sandbox.link("large")
    var reply = Reply.stall
    reply.headers = [header: value]
    origin.route("/a/large", reply: reply)
    try sandbox.configureBlog()
    try await rig.once()
    #expect(try rig.detail("1")?.articleError?.contains(cause) == true)
  }

  @Test func aPageIsFetchedOnceHoweverItsURLIsSpelledAndAgainAfterClear() async throws {
    sandbox.link("log#1 log#2 log é %C3%A9")
    try sandbox.configureBlog()
    #expect(try await rig.once().articleLines.first?.contains("missing") == false)
    #expect(try rig.paths(under: "/a/").count == 2 && rig.found("log").count == 3)
    try await rig.pruner.clear([origin.url + "/a/log#1"])
    try await rig.once()
    #expect(rig.paths(under: "/a/") == ["/a/log"])
  }

  @Test func fragmentsShareAFailureToo() async throws {
    sandbox.link("log#1 log#2 log#3")
    origin.route("/a/log", reply: Reply("", status: 502))
    try sandbox.configureBlog()
    #expect(try await rig.cron().articleLines.first == "3 articles: 3 missing")
    origin.route("/a/log", nil)
    #expect(try await rig.cron(after: .minutes(1)).articleLines == ["3 articles: 3 new"])
    #expect(rig.paths(under: "/a/") == ["/a/log", "/a/log"])
  }

  @Test func aLaterFragmentGetsThePageAsItIsThen() async throws {
    sandbox.link("log#1")
    try sandbox.configureBlog()
    try await rig.once()
    sandbox.link("log#1 log#2")
    origin.route("/a/log", reply: .page(about: "release"))
    try await rig.once()
    #expect(try rig.found("release") == ["2"])
  }

  @Test func aSecretThatIsMissingHoldsNoArticleBack() async throws {
    sandbox.link("glacier")
    let headers: JSON = ["X-Key": ["env": "KEY"] as JSON]
    try sandbox.configureBlog(["articles": 0, "headers": headers])
    try await rig.once(environment: ["KEY": "made-up-577"])
    try sandbox.configureBlog(["headers": headers])
    try await rig.cron()
    #expect(try sandbox.savedArticles() == ["glacier"])
  }

  @Test func aPlainTextIsSavedAndAVideoIsNotAskedFor() async throws {
    sandbox.link("notes")
    origin.route("/a/notes", reply: Reply("a\n  <b>", headers: ["Content-Type": "text/plain"]))
    origin.youTube.withLock { _ = $0.addChannel("@workshop", uploads: 1) }
    try sandbox.configure([
      "blog": sandbox.api("blog", ["articles": 1]),
      "yt": sandbox.youTube(["channels": ["@workshop"], "articles": 1]),
    ])
    #expect(try await rig.once().articleLines.last == "  1: a video has no article")
    #expect(try rig.detail("1")?.article?.text == "a\n  <b>")
  }

  @Test func aFilterGetsThoseOfItsOwnEntriesAlsoWhenOnlyItsConfigHasChanged() async throws {
    origin.route("/a/*") { .page(about: $0.path) }
    origin.serve("/i.gif", "GIF89a")
    sandbox.offer(
      "blog", ["x", "y"].map { item($0, ["url": "/a/" + $0, "image_url": "/i.gif?" + $0]) })
    func configure(_ keys: JSON) throws {
      let pick = filter(from: "blog", keys: keys.merging(["where": "id = 'y'"]))
      try sandbox.configure(["blog": sandbox.api("blog"), "pick": pick])
    }
    try configure([:])
    try await rig.once()
    try configure(["articles": 5, "images": true])
    #expect(try await rig.cron().articleLines == ["1 article: 1 new"])
    #expect(try sandbox.savedArticles() == ["y"])
    #expect(try sandbox.sql("SELECT url FROM images") == [origin.url + "/i.gif?y"])
    let answer = try await rig.ask(.entry(source: "blog", id: "x"))
    #expect(answer?.error?.description.contains(#"set "articles""#) == true)
  }

  @Test func fetchingAnEntryGetsItsArticleWhereverItIsOnItsList() async throws {
    sandbox.link("first second")
    sandbox.change(item: 500, ["type": "story", "title": "T", "url": origin.url + "/a/story"])
    sandbox.change(item: 501, ["type": "story", "title": "T", "url": origin.url + "/nothing"])
    sandbox.rank([])
    try sandbox.configure([
      "blog": sandbox.api("blog", ["articles": 1]),
      "hn": sandbox.hackerNews(["lists": ["top"], "articles": 1]),
    ])
    try await rig.once()
    for (source, id) in [("blog", "2"), ("hn", "500"), ("hn", "501")] {
      #expect(try await rig.ask(.entry(source: source, id: id))?.error == nil)
    }
    #expect(try sandbox.savedArticles() == ["first", "second", "story"])
    #expect(try await rig.ask(.entry(source: "blog", id: "9"))?.error?.code == .notFound)
  }

  @Test func searchPutsAnEntrysOwnWordsFirstAndMentionsSeesNoOthers() async throws {
    sandbox.link("")
    sandbox.offer(
      "blog", [item("1", ["url": "/a/glacier"]), item("2", ["text": "Of a glacier and much else"])])
    let pick = filter(from: "blog", keys: ["where": "mentions('glacier')"])
    try sandbox.configure(["blog": sandbox.api("blog", ["articles": 2])])
    try await rig.once()
    try sandbox.configure(["blog": sandbox.api("blog", ["articles": 2]), "pick": pick])
    try await rig.once()
    #expect(try rig.found("glacier") == ["2", "1"])
    #expect(try rig.cache.search("glacier", limit: 1).count == 1)
    #expect(try rig.found("boilerplate") == [] && rig.ids("pick") == ["2"])
  }
}
