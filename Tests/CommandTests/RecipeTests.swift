import FoundationEssentials
import SyncCore
import SyncTestSupport
import Testing

/// What the project tells users to copy is run here.
struct RecipeTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  /// Takes a recipe's config, with the test's origin for Hacker News, and returns its line of shell.
  private func adopt(_ heading: String) throws -> String {
    let recipe = try Docs.recipe(heading)
    let type = #""type": "hackernews""#
    let config = try #require(Docs.blocks("jsonc", in: recipe).first)
      .replacing(type, with: type + #", "base_url": "\#(sandbox.origin.url)/v0""#)
    try sandbox.write(config, to: "config.json")
    return try #require(Docs.blocks("sh", in: recipe).first)
  }

  @Test(arguments: [("Python", "python", "python3"), ("The shell", "sh", "sh")])
  func theRecipesForReadingWork(
    heading: String, language: String, program: String
  ) async throws {
    sandbox.change(item: 1, ["title": "Zebrafish"])
    let daemon = try await sandbox.daemon()
    let recipes = try Docs.blocks(language, in: Docs.recipe(heading))
    #expect(!recipes.isEmpty)
    for recipe in recipes {
      let result = try await sandbox.run(program, "-c", recipe)
      #expect(
        result.code == 0 && result.errors == "" && result.output.contains("Zebrafish"),
        "\(recipe): \(result)")
    }
    daemon.signal(15)
  }

  @Test func theNotificationComesOnceForEachStory() async throws {
    let line = try adopt("A desktop notification")
    sandbox.rank([1, 2])
    sandbox.rank([], in: "new")
    sandbox.change(item: 1, ["title": "-x it's $(big)"])
    try sandbox.write(#"[ "$1" = -- ] && echo "$2" >>shown"#, to: "notify-send")
    try await sandbox.run("chmod", "+x", "notify-send")
    try await sandbox.run("syncworker", "once")
    // `timeout` ends the whole pipeline when it is stopped.
    let pipeline = try Child(
      ["timeout", "60", "sh", "-c", "PATH=$HOME:$PATH; " + line], in: sandbox)
    func shown() throws -> String { try File.readText(userFile: sandbox.folder + "/shown") }
    try await eventually { try shown() == "-x it's $(big)\n" }
    sandbox.change(item: 1, ["score": 999])
    sandbox.change(item: 2, ["title": "On SQLite"])
    try await sandbox.run("syncworker", "once")
    try await eventually { try shown() == "-x it's $(big)\nOn SQLite\n" }
    pipeline.signal(15)
    try await pipeline.finish()
  }

  @Test func theDigestHasEachPostOnce() async throws {
    let line = try adopt("A daily digest")
    try sandbox.write(
      "<opml><outline xmlUrl='\(sandbox.origin.url)/busy'/></opml>", to: "subscriptions.opml")
    for day in [[1, 2], [2, 3], []] {
      for post in day {
        sandbox.publish("busy", posts: [post])
        try await sandbox.run("syncworker", "once")
      }
      let titles = try await sandbox.run("sh", "-c", line).output.parts("\n").filter {
        $0.hasPrefix("Post")
      }
      #expect(titles.sorted() == (day == [2, 3] ? [3] : day).map { "Post \($0)" })
    }
  }

  @Test func theFrontPageLeavesOutWordsAndSites() async throws {
    let line = try adopt("A front page")
    sandbox.change(item: 1, ["title": "NFTs are back"])
    sandbox.change(item: 2, ["url": "https://blog.example.net"])
    sandbox.change(item: 4, ["url": "https://notexample.net/post"])
    sandbox.change(item: 3, ["title": "Ask HN: why?", "url": JSON.null])
    try await sandbox.run("syncworker", "once")
    #expect(try await sandbox.run("sh", "-c", line).output.contains(" 1. Ask HN"))
    #expect(try sandbox.ids("front") == (3...32).ids)
  }

  @Test func theStaticSiteEscapesTitlesAndOutlastsAnExpiredList() async throws {
    let script = try #require(Docs.blocks("sh", in: Docs.recipe("A static site")).first)
    sandbox.change(item: 1, ["title": "<b>&", "url": JSON.null])
    try await sandbox.run("syncworker", "once")
    #expect(try await sandbox.run("sh", "-c", script).code == 0)
    try await sandbox.run("syncworker", "clear")
    #expect(try await sandbox.run("sh", "-c", script).code == 4)
    let page = try File.readText(userFile: sandbox.folder + "/public/index.html")
    #expect(
      page.contains(##"<a href="#">&lt;b&gt;&amp;</a>"##) && page.ranges(of: "<li>").count == 30)
    #expect(
      try File.readText(userFile: sandbox.folder + "/public/feed.atom").hasSuffix("</feed>\n"))
  }

  @Test func theGlanceWidgetNamesARouteAndFieldsThatExist() async throws {
    let widget = try #require(Docs.blocks("yaml", in: Docs.recipe("A Glance widget")).first)
    let target = try #require(
      widget.words.compactMap { $0.after(prefix: "http://127.0.0.1:8377") }.first)
    sandbox.change(item: 1, ["url": JSON.null])
    try await sandbox.run("syncworker", "once")
    let entries = try #require(try await Served(in: sandbox).ask(target).json["entries"].array)
    let fields = widget.matches(of: /(?:\{\{ |\()\.(?:String|Int) "(\w+)"/).map { String($0.1) }
    #expect(entries.count == 10 && fields.count == 5)
    #expect(entries.dropFirst().allSatisfy { entry in fields.allSatisfy { !entry[$0].isNull } })
    let links = fields.prefix(2).map { entries.first?[$0].string }
    #expect(links == [nil, "https://news.ycombinator.com/item?id=1"])
  }

  @Test func everyExpressionThatIsShownPicksSomething() async throws {
    let table = try #require(
      try Docs.text(of: "docs/filters.md").split(separator: "| To pick |").last)
    let rows = String(table).parts("\n").dropFirst(2).prefix { !$0.isEmpty }
    let conditions = rows.compactMap { $0.parts("`").dropFirst().first }
    let details: JSON = ["feed_title": "A Blog", "categories": ["Swift"], "duration_seconds": 301]
    let columns: JSON = ["title": "Über C++", "published_at": Date()]
    sandbox.offer(
      "a",
      [item("1", details.merging(columns))]
        + (2...11).map { item("\($0)", ["published_at": "2020-01-01"]) })
    #expect(!conditions.isEmpty)
    for condition in conditions {
      try sandbox.configure([
        "a": sandbox.api("a"), "f": filter(from: "a", keys: ["where": condition]),
      ])
      try await sandbox.run("syncworker", "once")
      #expect(try (1...10).contains(sandbox.ids("f")?.count ?? 0), "\(condition)")
    }
  }

  @Test func everyConfigThatIsShownIsValid() async throws {
    try sandbox.write("@one\n", to: "subscriptions.csv")
    try sandbox.write("made-up\n", to: "imap-password")
    try sandbox.write(
      "<opml><outline xmlUrl='https://example.com/feed'/></opml>", to: "subscriptions.opml")
    let pages = [
      "README.md", "docs/configuration.md", "docs/sources.md", "docs/json.md", "docs/requests.md",
      "docs/filters.md", "docs/logins.md", "docs/articles.md", "docs/tutorial.md",
    ]
    let shown = try pages.flatMap { try Docs.blocks("jsonc", in: Docs.text(of: $0)) }
    for config in try shown + ["config.json", "packaging/config.json"].map(Docs.text(of:)) {
      try sandbox.write(config, to: "config.json")
      let result = try await sandbox.run("syncworker", "check", environment: ["API_TOKEN": "token"])
      #expect(result.code == 0, "\(config): \(result.errors)")
    }
  }

  @Test func theCrontabWorksAsItStands() async throws {
    let line = try #require(
      try Docs.text(of: "cron/crontab").parts("\n").first { $0.hasPrefix("*") })
    let result = try await sandbox.run(
      "sh", "-c",
      line.words.dropFirst(5).joined(separator: " ").replacing(
        "/usr/local/bin", with: Child.binaries))
    #expect(result.code == 0 && result.output + result.errors == "")
    #expect(try sandbox.ids()?.count == 30)
  }
}
