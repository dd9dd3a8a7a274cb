import Glibc
import SyncCore
import SyncTestSupport
import Testing

/// The banner, paging and refresh.
@Suite(.enabled(if: Browser.isInstalled))
struct ListTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    for id in 1...240 { sandbox.change(item: id, ["title": "Story \(id)"]) }
    try sandbox.configure(["hn": sandbox.hackerNews(["lists": ["top"]])])
  }

  private func titles(_ ids: some Sequence<Int>) -> [String] { ids.map { "Story \($0)" } }

  private func browse(_ target: String, runsScripts: Bool = true) async throws -> (Browser, Served)
  {
    let server = try await Served(in: sandbox)
    let browser = try await Browser(in: sandbox, runsScripts: runsScripts)
    try browser.open(server.url(target))
    return (browser, server)
  }

  @Test(arguments: [("/", 10), ("/list?name=hn/top", 30)])
  func newEntriesWaitBehindTheBannerAndNothingMoves(target: String, count: Int) async throws {
    try await sandbox.run("syncworker", "once")
    let (browser, server) = try await browse(target)
    let places =
      "[...document.querySelectorAll('.entries li')].map(e => e.getBoundingClientRect().top)"
    let before = try browser.evaluate(places)

    sandbox.rank([101, 102, 103] + Array(1...27))
    sandbox.change(item: 1, ["score": 4242])
    try await sandbox.run("syncworker", "once")
    try await eventually { try browser.texts("#banner") == ["3 new"] }
    #expect(try browser.headlines() == titles(1...count) && browser.evaluate(places) == before)
    #expect(try browser.texts(".facts").first?.contains("4242 points") == true)

    try browser.click("#banner")
    try await eventually { try browser.headlines() == titles([101, 102, 103] + (1...count - 3)) }
    #expect(try browser.texts("#banner") == [] && browser.texts(".new").count == 3)
    #expect(try browser.focusedText() == "Story 101" && browser.complaints() == [])
    withExtendedLifetime(server) {}
  }

  @Test func anEntryThatMerelyMovesUpIntoSightIsNotNew() async throws {
    try await sandbox.run("syncworker", "once")
    let (browser, server) = try await browse("/")
    sandbox.rank([101] + Array(1...30).filter { ![2, 3, 4].contains($0) })
    try await sandbox.run("syncworker", "once")
    try await eventually { try browser.texts("#banner") != [] }
    #expect(try browser.texts("#banner") == ["1 new"])
    withExtendedLifetime(server) {}
  }

  @Test(arguments: [true, false]) func loadMoreShowsWhatIsCachedAndThenAsksTheWorker(
    runsScripts: Bool
  ) async throws {
    try sandbox.configure(["hn": sandbox.hackerNews(["lists": ["top"], "pages": 2])])
    let daemon = try await sandbox.daemon()
    let (browser, server) = try await browse("/list?name=hn/top", runsScripts: runsScripts)
    try browser.click("a[data-does=more]")
    try await eventually { try browser.headlines() == titles(1...60) }
    try await eventually { try browser.focusedText() == "Story 31" }

    // So that the page has to wait for the answer.
    sandbox.origin.interceptor.withLock { $0 = { _ in usleep(300_000) == 0 ? nil : .hangUp } }
    try browser.click("form[data-does=more] button")
    try await eventually { try browser.headlines() == titles(1...90) }
    try await eventually { try browser.focusedText() == "Story 61" }
    try browser.reload()
    #expect(try browser.headlines() == titles(1...90) && browser.texts("#banner") == [])
    withExtendedLifetime((daemon, server)) {}
  }

  private func publish(_ ids: [Int]) async throws {
    sandbox.offer("news", ids.map { ["id": $0, "title": "Story \($0)"] as JSON })
    try sandbox.configure(["news": sandbox.api("news")])
    try await sandbox.run("syncworker", "once")
  }

  @Test(arguments: [(5, "5 new"), (28, "28 new"), (40, "30+ new"), (70, "30+ new")])
  func loadMoreGoesOnBelowTheShownEntriesHoweverManyAreNew(count: Int, banner: String) async throws
  {
    try await publish(Array(1...200))
    let (browser, server) = try await browse("/list?name=news")
    try await publish(Array(1000..<1000 + count) + Array(1...200))
    try await eventually { try browser.texts("#banner") == [banner] }

    try browser.click("a[data-does=more]")
    try await eventually { try browser.focusedText() == "Story 31" }
    let shown = try browser.headlines()
    #expect(shown.count >= 45 && shown == titles(1...shown.count))
    #expect(try browser.texts("#banner") == ["\(count) new"])
    withExtendedLifetime(server) {}
  }

  @Test func loadMoreSkipsNothingWhenAShownEntryHasDroppedFar() async throws {
    try await publish(Array(1...200))
    let (browser, server) = try await browse("/list?name=news")
    try await publish(Array(2...58) + [1] + Array(59...200))
    try browser.click("a[data-does=more]")
    try await eventually { try browser.headlines().count > 30 }
    #expect(try browser.headlines() == titles(1...60) && browser.texts("#banner") == [])
    withExtendedLifetime(server) {}
  }

  @Test func loadMoreLeadsToTheBannerWhenNoShownEntryIsLeft() async throws {
    try await publish(Array(1...50))
    let (browser, server) = try await browse("/list?name=news")
    try await publish(Array(101...150))
    try browser.click("a[data-does=more]")
    try await eventually { try browser.focusedText() == "50 new" }
    #expect(try browser.headlines() == titles(1...30))
    withExtendedLifetime(server) {}
  }

  @Test func theNoticeOfAWaitingRefreshGoesOnceTheWorkerHasRun() async throws {
    try await publish(Array(1...3))
    let (browser, server) = try await browse("/list?name=news")
    try browser.click("[data-does=refresh] button")
    try await eventually { try browser.texts(".notice").first?.hasPrefix("No daemon") == true }
    try await sandbox.run("syncworker", "once")
    try await eventually { try browser.texts(".notice") == [] }
    withExtendedLifetime(server) {}
  }

  @Test func refreshSaysWhatCameOfIt() async throws {
    let daemon = try await sandbox.daemon()
    let (browser, server) = try await browse("/list?name=hn/top")
    sandbox.rank((1...30).reversed())
    try browser.click("[data-does=refresh] button")
    try await eventually { try browser.texts(".notice") == ["Up to date."] }
    #expect(
      try browser.headlines() == titles((1...30).reversed()) && browser.focusedText() == "Refresh")

    sandbox.rank([101] + (2...30).reversed())
    try browser.press("\n")
    try await eventually { try browser.focusedText() == "1 new" }
    try browser.press("\n")
    try await eventually { try browser.headlines().first == "Story 101" }

    sandbox.origin.route("/v0/topstories.json", reply: .init("", status: 500))
    try browser.click("[data-does=refresh] button")
    try await eventually { try browser.texts(".notice").first?.contains("HTTP 500") == true }
    #expect(try browser.headlines().count == 30 && browser.complaints() == [])
    withExtendedLifetime((daemon, server)) {}
  }

  /// At a name, a browser sends no `Sec-Fetch-Site`, and under `no-referrer` no origin either.
  @Test(arguments: [[], ["--no-token", "--host", Browser.hostName]], [true, false])
  func withNoDaemonARefreshSaysSoAndIsKept(options: [String], runsScripts: Bool) async throws {
    try await sandbox.run("syncworker", "once")
    let server = try await Served(in: sandbox, options)
    let browser = try await Browser(in: sandbox, runsScripts: runsScripts)
    try browser.open(server.url("/list?name=hn/top").replacing("127.0.0.1", with: Browser.hostName))
    try browser.click("[data-does=refresh] button")
    try await eventually { try browser.texts(".notice").first?.hasPrefix("No daemon") == true }
    sandbox.rank([7])
    try await sandbox.run("syncworker", "once", "--due")
    #expect(try sandbox.ids() == ["7"])
    withExtendedLifetime(server) {}
  }

  @Test func anEmptyPageFillsByItselfAndOutlastsItsServer() async throws {
    let (browser, server) = try await browse("/")
    #expect(try browser.texts("h1") == ["No cache yet"])
    try await sandbox.run("syncworker", "once")
    try await eventually { try browser.headlines() == titles(1...10) }

    server.process.signal(SIGTERM)
    try await server.process.finish()
    try await eventually { try browser.texts(".notice").first?.contains("does not answer") == true }
    #expect(try browser.headlines() == titles(1...10))
  }
}

extension Browser {
  func headlines() throws -> [String] { try texts(".headline a:first-child") }
}
