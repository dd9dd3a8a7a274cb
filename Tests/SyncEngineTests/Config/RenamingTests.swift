import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// A new name takes over from one that has left the config.
struct RenamingTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }
  private let keep: JSON = ["keep": "90d"]
  private var subscriber = Subscriber()

  init() async throws { rig = try await Rig() }

  private func configure(_ sources: JSON) throws {
    let names = sources.members?.map(\.key) ?? []
    let all: JSON = ["type": "filter", "from": names, "order_by": "title"]
    try sandbox.configure(sources.merging(["all": all]))
  }

  /// Leaves `ash` kept and `box` on the feed, and both announced.
  private mutating func scroll(_ list: String, at path: String = "/a") async throws {
    for titles in ["box ash", "box"] {
      sandbox.serve(titles: titles, at: path)
      try await rig.once()
      _ = try subscriber.news(on: list, of: rig)
    }
  }

  private mutating func expectOnlyElmIsNew(on list: String, at path: String = "/a") async throws {
    sandbox.serve(titles: "elm box", at: path)
    #expect(try await rig.once().complaints == "")
    #expect(try subscriber.news(on: list, of: rig) == ["elm"])
    #expect(try rig.titles("all") == ["ash", "box", "elm"])
    #expect(try sandbox.tables.count(.entries) == 3)
    let source = list.cut(at: "/").head
    #expect(try sandbox.sql("SELECT DISTINCT source FROM entries") == [source])
  }

  @Test(arguments: ["hackernews", "youtube", "json", "urls"])
  func aSourceOfAnyTypeKeepsAllUnderAnotherName(type: String) async throws {
    rig.origin.youTube.withLock { _ = $0.addChannel("@one", uploads: 3) }
    sandbox.offer("a", "1 2")
    let source =
      switch type {
      case "hackernews": sandbox.hackerNews(["page_size": 3])
      case "youtube": sandbox.youTube(["channels": "@one"])
      case "json": sandbox.api("a")
      default: sandbox.urls("/a")
      }
    func contents() throws -> [String] {
      try sandbox.sql("SELECT id || first_seen_at FROM entries UNION ALL SELECT seq FROM arrivals")
        .sorted()
    }
    try configure(["old": source])
    try await rig.once()
    let before = try contents()
    let quota = try rig.cache.status()?.quotas.map(\.units)
    rig.statuses()

    try configure(["new": source])
    try await rig.cron(after: .seconds(5))
    #expect(try rig.statuses() == [] && rig.cache.status()?.quotas.map(\.units) == quota)
    #expect(try sandbox.sql("SELECT DISTINCT source FROM entries") == ["new"])
    try await rig.once()
    #expect(try Set(rig.statuses()) == [304] && contents() == before)
  }

  @Test(arguments: ["/a", "/moved"])
  mutating func aFeedIsKnownByItsAddressOrItsPosts(path: String) async throws {
    try configure(["old": sandbox.source("feed", "/a", keep)])
    try await scroll("old")
    try configure(["new": sandbox.source("feed", path, keep)])
    try await expectOnlyElmIsNew(on: "new", at: path)
  }

  @Test(arguments: ["old", "subs"], ["/a", "/moved"])
  mutating func aFeedMovesIntoAnOPMLFileAndOutAgain(source: String, path: String) async throws {
    try configure(["old": sandbox.source("feed", "/a", keep)])
    try await scroll("old")
    try configure(.object([JSON.Member(source, try sandbox.opml([("Trees", path)], keep))]))
    try await expectOnlyElmIsNew(on: source + "/trees", at: path)
    try configure(["single": sandbox.source("feed", path, keep)])
    try await rig.once()
    #expect(try subscriber.news(on: "single", of: rig) == [] && rig.titles("all")?.count == 3)
  }

  @Test(arguments: ["Trees", "Woods"])
  mutating func aCorrectedAddressKeepsTheIDs(title: String) async throws {
    try configure(["s": sandbox.opml([("Trees", "/a")], keep)])
    try await scroll("s/trees")
    let id = try rig.ids("s/trees")?.last
    try configure(["s": sandbox.opml([(title, "/moved")], keep)])
    try await expectOnlyElmIsNew(on: "s/" + title.lowercased(), at: "/moved")
    #expect(try rig.ids("s/" + title.lowercased())?.last == id)
  }

  @Test func feedsWithTheSameGuidsStayApartInOneSource() async throws {
    sandbox.serve(posts: [post("ash", guid: "1")], at: "/a")
    sandbox.serve(posts: [post("cod", guid: "1")], at: "/b")
    try configure(["a": sandbox.source("feed", "/a"), "b": sandbox.source("feed", "/b")])
    try await rig.once()
    var subscriber = Subscriber()
    _ = try subscriber.news(on: "all", of: rig)
    try configure(["s": sandbox.opml([("A", "/a"), ("B", "/b")])])
    try await rig.once()
    #expect(try rig.titles("all") == ["ash", "cod"] && subscriber.news(on: "all", of: rig) == [])
  }

  @Test func aRenamedEndpointGivesItsItemsTheNewName() async throws {
    sandbox.offer("a", "1")
    var subscriber = Subscriber()
    for (name, news) in [("old", ["1"]), ("new", [])] {
      let urls = JSON.object([JSON.Member(name, (rig.origin.url + "/a").json)])
      try configure(["j": ["type": "json", "urls": urls] as JSON])
      try await rig.once()
      #expect(try sandbox.tables.entryIDs() == [name + ":1"])
      #expect(try subscriber.news(on: "j/" + name, of: rig) == news)
    }
  }

  @Test mutating func aSourceWhoseNameGoesToAFilterHandsOnItsArchive() async throws {
    try configure(["blog": sandbox.source("feed", "/a", keep)])
    try await scroll("all")
    try configure(["raw": sandbox.source("feed", "/a", keep), "blog": filter(from: "raw")])
    sandbox.serve(titles: "elm box", at: "/a")
    try await rig.once()
    #expect(try rig.titles("blog")?.sorted() == ["ash", "box", "elm"])
    #expect(try subscriber.news(on: "all", of: rig) == ["elm"])
  }

  @Test mutating func twoThatAreConfiguredAreNotMergedAndNeitherIsChosenLater() async throws {
    let feed = sandbox.source("feed", "/a", keep)
    try configure(["one": feed])
    try await scroll("one")
    try configure(["one": feed, "two": feed])
    try await rig.once()
    #expect(try sandbox.sql("SELECT title FROM entries WHERE source = 'two'") == ["box"])
    try configure(["three": feed])
    try await rig.once()
    #expect(try rig.titles("all") == ["box"])
  }

  @Test mutating func oneFeedDoesNotTakeAWholeOPMLSourceAlong() async throws {
    for name in ["b", "c"] { sandbox.serve(titles: name, at: "/" + name) }
    try configure(["s": sandbox.opml([("A", "/a"), ("B", "/b"), ("C", "/c")], keep)])
    try await scroll("s/a")
    try configure(["single": sandbox.source("feed", "/a", keep)])
    try await rig.once()
    try await rig.pruner.clear(["s"])
    try await expectOnlyElmIsNew(on: "single")
  }

  @Test mutating func aFeedThatGathersOthersDoesNotTakeOverFromOne() async throws {
    try configure(["blog": sandbox.source("feed", "/a", keep)])
    try await scroll("blog")
    let posts = "box cod eel ray".words.map { post($0, guid: $0) }
    sandbox.serve(posts: posts, at: "/planet", title: "Planet")
    try configure(["planet": sandbox.source("feed", "/planet", keep)])
    try await rig.once()
    #expect(try rig.titles("all") == ["box", "cod", "eel", "ray"])
  }

  @Test mutating func latestFollowsASourceThatGetsAnotherNameAndHeaderAtOnce() async throws {
    try configure(["old": sandbox.opml([("A", "/a")], keep)])
    try await scroll("old/latest")
    let keys = keep.merging(["headers": ["Authorization": "new"] as JSON])
    try configure(["new": sandbox.opml([("A", "/a")], keys)])
    try await expectOnlyElmIsNew(on: "new/latest")
  }

  @Test mutating func aFeedThatHasMovedMayHaveGrown() async throws {
    try configure(["old": sandbox.source("feed", "/a", keep)])
    try await scroll("old")
    sandbox.serve(titles: "box cod eel ray", at: "/moved")
    try configure(["new": sandbox.source("feed", "/moved", keep)])
    try await rig.once()
    #expect(try subscriber.news(on: "new", of: rig) == ["cod", "eel", "ray"])
  }

  @Test mutating func latestFollowsASourceThatLosesFeedsOnTheWay() async throws {
    for name in ["b", "c"] { sandbox.serve(titles: "", at: "/" + name) }
    try configure(["old": sandbox.opml([("A", "/a"), ("B", "/b"), ("C", "/c")], keep)])
    try await scroll("old/latest")
    try configure(["new": sandbox.opml([("A", "/a")], keep)])
    try await expectOnlyElmIsNew(on: "new/latest")
  }

  @Test mutating func latestDoesNotGoToOtherFeedsWithTheSameTitles() async throws {
    sandbox.serve(titles: "cod", at: "/b")
    try configure(["x": sandbox.opml([("News", "/a")], keep)])
    try await scroll("x/latest")
    try configure(["y": sandbox.opml([("News", "/b")], keep)])
    try await rig.once()
    try configure(["x": sandbox.opml([("News", "/a")], keep)])
    sandbox.serve(titles: "elm box", at: "/a")
    try await rig.once()
    #expect(try subscriber.news(on: "x/latest", of: rig) == ["elm"])
  }

  @Test mutating func aCursorAtThePresentHoldsWhenItsListTakesOver() async throws {
    try configure(["old": sandbox.source("feed", "/a", keep)])
    try await scroll("old")
    try configure(["new": sandbox.source("feed", "/moved", keep)])
    try await rig.once()
    let present = try rig.cache.cursor(atEndOf: "new")
    sandbox.serve(titles: "elm box", at: "/moved")
    try await rig.once()
    #expect(
      try rig.cache.arrivals(on: "new", after: present)?.arrivals.map(\.entry.title) == ["elm"])
  }

  @Test mutating func latestRemembersAsLongAsItsFeedsDo() async throws {
    let source = try sandbox.opml([("A", "/a")], keep)
    try configure(["s": source])
    try await scroll("s/latest")
    try sandbox.configure([:])
    try await rig.cron()
    rig.advance(.days(40))
    try await rig.pruner.prune()
    try configure(["s": source])
    try await expectOnlyElmIsNew(on: "s/latest")
  }

  @Test(arguments: ["/a", "/moved"])
  mutating func filtersAreRenamedAlongWithTheirMembers(path: String) async throws {
    let feed = sandbox.source("feed", "/a", keep)
    try configure(["a": feed, "b": filter(from: "a", keys: ["limit": 9]), "c": filter(from: "b")])
    try await scroll("c")
    let moved = sandbox.source("feed", path, keep)
    try configure(["x": moved, "y": filter(from: "x", keys: ["limit": 9]), "z": filter(from: "y")])
    sandbox.serve(titles: "elm box", at: path)
    try await rig.once()
    #expect(try subscriber.news(on: "z", of: rig) == ["elm"])
  }

  @Test func aNewListIsNotMistakenForOneThatHasBeenDeleted() async throws {
    for name in ["a", "b"] { sandbox.offer(name, "1") }
    try sandbox.configure(["a": sandbox.api("a")])
    try await rig.once()
    let cursor = try #require(try rig.cache.arrivals(on: "a", after: nil)?.cursor)
    try sandbox.configure([:])
    try await rig.cron()
    try await rig.pruner.clear(["a"])
    try sandbox.configure(["b": sandbox.api("b")])
    try await rig.once()
    #expect(try rig.cache.arrivals(on: "b", after: nil)?.cursor.isOfSameList(as: cursor) == false)
  }

  @Test mutating func aNewSourceUnderAnOldNameHasEntriesOfItsOwn() async throws {
    sandbox.offer("a", "1")
    sandbox.offer("b", "1")
    let steps: [(JSON, [String])] = [
      (["old": sandbox.api("a")], ["1"]), (["new": sandbox.api("a")], []),
      (["new": sandbox.api("a"), "old": sandbox.api("b")], ["1"]),
    ]
    for (sources, news) in steps {
      try configure(sources)
      try await rig.once()
      #expect(try subscriber.news(on: "all", of: rig) == news)
    }
  }
}
