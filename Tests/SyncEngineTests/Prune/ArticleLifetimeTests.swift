import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncStore

struct ArticleLifetimeTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }
  var origin: Origin { rig.origin }

  init() async throws { rig = try await Rig() }

  private func illustrate(_ word: String) {
    origin.route("/a/\(word)", reply: .page(about: word, with: "<img src=/i/\(word).gif>"))
    origin.route("/i/*", reply: Reply("GIF89a"))
  }

  @Test func anArticleAndItsPicturesLastAsLongAsTheirEntryWithNoFurtherRequest() async throws {
    sandbox.link("glacier")
    illustrate("glacier")
    try sandbox.configureBlog(["articles": 1, "images": true, "max_age": "4d", "keep": "10d"])
    try await rig.cron()
    sandbox.offer("blog", [item("2"), item("1", ["url": "/a/glacier"])])
    for _ in 0..<20 { try await rig.cron(after: .days(1)) }
    sandbox.offer("blog", [item("2")])
    for _ in 0..<9 { try await rig.cron(after: .days(1)) }
    #expect(
      rig.paths().filter { $0 != "/blog" } == ["/a/glacier", "/i/glacier.gif", "/robots.txt"])
    #expect(
      try rig.detail("1")?.article != nil
        && rig.cache.image(at: origin.url + "/i/glacier.gif") != nil)
    try await rig.cron(after: .days(3))
    #expect(try sandbox.tables.count(.articles) == 0 && sandbox.tables.count(.images) == 0)
    #expect(try !sandbox.tables.isIndexed("glacier"))
  }

  @Test func aPictureThatIsAlsoTheEntrysImageLastsAsLong() async throws {
    illustrate("glacier")
    origin.route("/i/*", reply: Reply("GIF89a", headers: ["ETag": #""1""#]))
    sandbox.offer("blog", [item("1", ["url": "/a/glacier", "image_url": "/i/glacier.gif"])])
    try sandbox.configureBlog(["images": true, "max_age": "4d", "keep": "10d"])
    try await rig.cron()
    try await rig.cron(after: .days(2))
    sandbox.offer("blog", [item("2")])
    for _ in 0..<8 { try await rig.cron(after: .days(1)) }
    #expect(try rig.detail("1")?.article != nil && sandbox.tables.count(.images) == 1)
  }

  @Test func aLowerMaxAgeTakesNoPictureFromItsArticle() async throws {
    sandbox.link("glacier")
    illustrate("glacier")
    try sandbox.configureBlog(["articles": 1, "images": true])
    try await rig.cron()
    sandbox.offer("blog", [item("2"), item("1", ["url": "/a/glacier"])])
    try sandbox.configureBlog(["articles": 1, "images": true, "max_age": "2h"])
    for _ in 0..<4 { try await rig.cron(after: .hours(1)) }
    #expect(try rig.detail("1")?.article != nil && sandbox.tables.count(.images) == 1)
  }

  @Test func picturesThatDoNotFitAreNotDownloadedAtEachRefresh() async throws {
    sandbox.link("glacier")
    let pictures = (1...20).map { "<img src=/i/\($0).gif>" }.joined()
    origin.route("/a/glacier", reply: .page(about: "glacier", with: pictures))
    origin.route("/i/*", reply: Reply("GIF89a" + String(repeating: "x", count: 1_000_000)))
    try sandbox.configureBlog(["images": true], limits: ["max_size": "4MB"])
    for _ in 0..<20 { try await rig.cron(after: .minutes(1)) }
    rig.paths()
    for _ in 0..<3 { try await rig.cron(after: .minutes(1)) }
    #expect(try rig.paths(under: "/i/").count < 10 && sandbox.tables.count(.images) > 0)
  }

  @Test func theViewHidesOneWhoseEntryHasExpired() async throws {
    let rig = try await Rig(start: WallClock.system.now - .days(8))
    rig.sandbox.link("glacier")
    try rig.sandbox.configureBlog()
    try await rig.once()
    #expect(try rig.sandbox.tables.count(.articles) == 1)
    #expect(try rig.sandbox.savedArticles() == [])
  }

  @Test func itStaysWhileAnotherEntryLinksToItAndThenLeavesNoTrace() async throws {
    sandbox.link("glacier")
    illustrate("glacier")
    try sandbox.configure([
      "blog": sandbox.api("blog", ["articles": 1, "images": true]), "twin": sandbox.api("blog"),
    ])
    try await rig.once()
    try await rig.pruner.clear(["blog"])
    #expect(try rig.detail("1", of: "twin")?.article != nil)
    // What a source has fetched may have needed its credentials.
    #expect(try sandbox.tables.count(.images) == 0)
    try await rig.pruner.clear(["twin"])
    #expect(try await !sandbox.stores("instruments") && sandbox.tables.count(.images) == 0)
  }

  @Test func underMaxSizeImagesGoFirstThenArticlesAndNeitherComesBackInEachCycle() async throws {
    sandbox.link((1...40).map { "page\($0)" }.joined(separator: " "))
    origin.route("/a/*") { request in
      var random = SeededGenerator(seed: Checksum(request.path).value)
      let words = (0..<4000).map { _ in "w\(random.int(1000...9999))" }.joined(separator: " ")
      return .page(about: "x", with: "<p>\(words)<img src=/i\(request.path).gif>")
    }
    origin.route("/i/*", reply: Reply("GIF89a" + String(repeating: "x", count: 50_000)))
    func run(maxSize: String) async throws -> (articles: Int, pictures: Int) {
      try sandbox.configureBlog(["images": true], limits: ["max_size": maxSize])
      #expect(try await rig.cron(after: .minutes(1)).failures.isEmpty)
      #expect(try rig.ids("blog")?.count == 40)
      return (try sandbox.savedArticles().count, try sandbox.tables.count(.images))
    }
    #expect(try await run(maxSize: "20MB") == (40, 40))
    let tight = try await run(maxSize: "4MB")
    #expect(tight.articles == 40 && tight.pictures < 40)
    let few = try await run(maxSize: "1.5MB").articles
    #expect((5..<40).contains(few))
    #expect(try (1...few).allSatisfy { try rig.detail("\($0)")?.article != nil })
    let errors = try (1...40).compactMap { try rig.detail("\($0)")?.articleError }
    #expect(Set(errors) == ["evicted to stay within limits.max_size"])
    rig.paths()
    for _ in 0..<3 { _ = try await run(maxSize: "1.5MB") }
    #expect(rig.paths(under: "/a/") == [])
    rig.advance(.days(1))
    #expect(try await run(maxSize: "20MB") == (40, 40))
  }

  @Test func theCountIsOfWhatIsLeftAfterPruning() async throws {
    sandbox.link((1...20).map { "page\($0)" }.joined(separator: " "))
    origin.route(
      "/a/*", reply: .page(about: "x", with: String(repeating: "Some words. ", count: 4000)))
    try sandbox.configureBlog(limits: ["max_size": "1.5MB"])
    let summary = try await rig.once().articleLines.first
    let count = try sandbox.savedArticles().count
    #expect(summary == "20 articles: \(count) new, \(20 - count) missing")
  }

  @Test func anIndexThatIsMadeAnewHasTheArticlesAndCommentsAgain() async throws {
    sandbox.link("glacier")
    sandbox.change(item: 1, ["kids": [901], "url": origin.url + "/a/moraine"])
    sandbox.change(item: 901, ["type": "comment", "text": "tarn"])
    try sandbox.configure([
      "hn": sandbox.hackerNews(["lists": ["top"], "threads": 1, "articles": 1])
    ])
    try await rig.once()
    try await rig.store.write { try $0.searchIndex.restart() }
    #expect(try rig.found("moraine") == [] && rig.found("tarn") == [])
    try await rig.pruner.prune(force: true)
    #expect(try rig.found("moraine") == ["1"] && rig.found("tarn") == ["1"])
  }
}
