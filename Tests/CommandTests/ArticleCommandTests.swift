import Glibc
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct ArticleCommandTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test func showPrintsTheArticleOrWhyThereIsNone() async throws {
    sandbox.link("glacier paper")
    sandbox.origin.route(
      "/a/paper", reply: Reply("%", headers: ["Content-Type": "application/pdf"]))
    try sandbox.configureBlog()
    let run = try await sandbox.run("syncworker", "once")
    #expect(run.code == 0 && run.errors.isEmpty)
    #expect(
      run.output.hasSuffix(
        "2 articles: 1 new, 1 missing\n  1: not a web page, but application/pdf\n"))
    let text = try await sandbox.run("syncquery", "show", "blog", "1").output
    #expect(text.contains("On glacier · 46 words") && text.contains("We measured the glacier"))
    let saved = try await sandbox.run("syncquery", "show", "blog", "1", "--json").json
    let columns = try sandbox.sql("SELECT name FROM pragma_table_info('articles')")
    #expect(saved["article"].members?.map(\.key) == columns && saved["article_error"].isNull)
    #expect(
      try await sandbox.run("syncquery", "show", "blog", "2").output.contains(
        "[no article: not a web"))
  }

  @Test func besideADaemonOnceWaitsForArticlesAndAReaderDoesNot() async throws {
    sandbox.link("")
    try sandbox.configureBlog(["every": "1h"])
    let daemon = try await sandbox.daemon()
    let meeting = Meeting(of: 2)
    sandbox.link("slow")
    sandbox.origin.route("/a/slow") { _ in meeting.attend() ? .page(about: "slow") : .hangUp }
    #expect(try await sandbox.run("syncquery", "refresh", "blog", "--wait").code == 0)
    sandbox.origin.takeRequests()
    async let once = sandbox.run("syncworker", "once")
    try await eventually { sandbox.origin.requests("/blog").count == 1 }
    #expect(meeting.attend())
    #expect(try await once.output.hasSuffix("1 article: 1 new\n"))
    daemon.signal(SIGTERM)
  }

  @Test(arguments: [SIGKILL, SIGHUP])
  func articlesThatWereCutShortGoOnWithoutARefresh(signal: Int32) async throws {
    sandbox.link("slow")
    sandbox.origin.route("/a/slow", reply: .stall)
    try sandbox.configureBlog(["every": "1d", "timeout": "1h"])
    let daemon = try await sandbox.daemon()
    try await eventually { sandbox.origin.requests("/a/slow").count == 1 }
    sandbox.origin.route("/a/slow", nil)
    daemon.signal(signal)
    if signal == SIGKILL {
      _ = try await daemon.finish()
      #expect(try await sandbox.run("syncworker", "once", "--due").code == 0)
    }
    try await eventually { try sandbox.savedArticles() == ["slow"] }
    #expect(sandbox.origin.requests("/blog").count == 1)
    daemon.signal(SIGTERM)
  }

  @Test func liveUpdatesWaitForNoArticle() async throws {
    sandbox.origin.route("/a/*", reply: .stall)
    for id in 1...3 { sandbox.change(item: id, ["url": sandbox.origin.url + "/a/\(id)"]) }
    sandbox.rank([1])
    let keys: JSON = ["lists": ["top"], "live": true, "articles": 3, "timeout": "1h"]
    try sandbox.configure(["hn": sandbox.hackerNews(keys)])
    let daemon = try await sandbox.daemon()
    try await eventually { sandbox.origin.hackerNews.current.streams.count == 2 }
    for order in [[2, 1], [3, 2, 1]] {
      sandbox.origin.hackerNews.withLock { $0.push("/v0/topstories.json", order) }
      try await eventually { try sandbox.ids() == order.ids }
    }
    daemon.signal(SIGTERM)
  }

  @Test func checkSaysWhatThreadsWillCost() async throws {
    let keys: JSON = ["lists": ["top"], "threads": 30, "articles": 30]
    try sandbox.configure(["hn": sandbox.hackerNews(keys)])
    let output = try await sandbox.run("syncworker", "check").output
    #expect(output.contains("reading 30 threads takes about 4500 requests"))
    #expect(output.contains("that is 108000 a day, and more for new comments"))
    try sandbox.configure(["hn": sandbox.hackerNews(["articles": true])])
    #expect(try await sandbox.run("syncworker", "check").errors.contains("such as 30"))
  }
}
