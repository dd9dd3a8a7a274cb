import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Synchronization
import Testing

struct ArticleMannersTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }
  var origin: Origin { rig.origin }

  init() async throws { rig = try await Rig() }

  @Test func robotsAreObeyedAcrossRedirectsAndAskedOnceADay() async throws {
    let other = try Origin()
    defer { other.close() }
    other.serve("/robots.txt", "User-agent: *\nDisallow: /")
    origin.route("/robots.txt", reply: .redirect(to: "/rules"))
    origin.serve("/rules", "User-agent: syncworker\nDisallow: /a/closed")
    origin.route("/a/near", reply: .redirect(to: "/a/closed"))
    origin.route("/a/far", reply: .redirect(to: other.url + "/b"))
    sandbox.link("closed near far open")
    try sandbox.configureBlog()
    try await rig.cron()
    for id in ["1", "2", "3"] {
      #expect(try rig.detail(id)?.articleError?.contains("robots.txt") == true)
    }
    #expect(rig.paths() == ["/a/far", "/a/near", "/a/open", "/blog", "/robots.txt", "/rules"])
    #expect(other.requests().map(\.path) == ["/robots.txt"])

    sandbox.link("closed new")
    origin.serve("/rules", "")
    try await rig.cron(after: .hours(23))
    #expect(rig.paths() == ["/a/new", "/blog"])
    try await rig.cron(after: .hours(2))
    #expect(rig.paths() == ["/a/closed", "/blog", "/robots.txt", "/rules"])
  }

  @Test(arguments: [Reply("", status: 500), Reply("", status: 429), .hangUp])
  func robotsThatCannotBeReadForbidEverythingForNow(reply: Reply) async throws {
    origin.route("/robots.txt", reply: reply)
    sandbox.link("a b c d e")
    try sandbox.configureBlog()
    try await rig.cron()
    let paths = rig.paths()
    // The transport tries once more where a kept connection was closed.
    #expect(Set(paths) == ["/blog", "/robots.txt"] && paths.count <= 4)
    #expect(try rig.detail("5")?.articleError != nil)
    origin.route("/robots.txt", reply: Reply("", status: 403))
    try await rig.cron(after: .minutes(2))
    #expect(try sandbox.savedArticles().count == 5)
  }

  @Test func robotsInALoopAreAbsentAndOfHugeOnesTheStartCounts() async throws {
    origin.route("/robots.txt", reply: .redirect(to: "/robots.txt"))
    sandbox.link("first")
    try sandbox.configureBlog()
    try await rig.cron()
    let comments = String(repeating: "# A comment.\n", count: 500_000)
    origin.serve("/robots.txt", "User-agent: *\nDisallow: /a/closed\n" + comments)
    sandbox.link("first closed open")
    try await rig.cron(after: .hours(25))
    #expect(try sandbox.savedArticles() == ["first", "open"])
  }

  @Test func nothingOfTheSourcesOwnGoesWithAPageOrItsPictures() async throws {
    sandbox.link("")
    sandbox.offer("blog", [item("1", ["url": origin.url + "/a/moved"])])
    origin.route("/a/moved", reply: .redirect(to: "/a/page"))
    origin.route("/a/page", reply: .page(about: "x", with: "<img src=p.gif>"))
    origin.serve("/a/p.gif", "GIF89a")
    try sandbox.configureBlog([
      "url": origin.url.replacing("//", with: "//ann:made-up-161@") + "/blog", "images": true,
      "headers": ["X-Team": "made-up-803"] as JSON,
    ])
    try await rig.once()
    let requests = origin.requests().filter { $0.path != "/blog" }
    #expect(requests.map(\.path) == ["/robots.txt", "/a/moved", "/a/page", "/a/p.gif"])
    #expect(
      requests.allSatisfy { $0.headers["authorization"] == nil && $0.headers["x-team"] == nil })
  }

  @Test func aPrivateAddressGoesByTheEntrysOwnSource() async throws {
    let stranger = try Origin(address: "127.0.0.2")
    defer { stranger.close() }
    stranger.route("/a/*") { .page(about: $0.path) }
    sandbox.offer(
      "blog", [item("1", ["url": stranger.url + "/a/direct"]), item("2", ["url": "/moved"])])
    origin.route("/moved", reply: .redirect(to: stranger.url + "/a/moved"))
    func configure(allowsPrivateHosts: Bool) throws {
      try sandbox.configure([
        "blog": sandbox.api("blog", ["allow_private_hosts": allowsPrivateHosts]),
        "pick": filter(from: "blog", keys: ["articles": 5]),
      ])
    }
    try configure(allowsPrivateHosts: false)
    try await rig.once()
    try await rig.once()
    #expect(stranger.requests().isEmpty && origin.requests("/moved").count == 1)
    #expect(try rig.detail("1")?.articleError?.contains("allow_private_hosts") == true)
    try configure(allowsPrivateHosts: true)
    try await rig.once()
    #expect(try sandbox.savedArticles() == ["direct", "moved"])
  }

  @Test func aHostGetsTwoAtATimeFromAllSourcesTogether() async throws {
    let meeting = Meeting(of: 2)
    let counts = Mutex((now: 0, most: 0))
    origin.route("/a/*") { request in
      counts.withLock { $0 = ($0.now + 1, max($0.most, $0.now + 1)) }
      defer { counts.withLock { $0.now -= 1 } }
      guard meeting.attend() else { return .hangUp }
      if request.path.hasSuffix(".gif") { return Reply("GIF89a") }
      return .page(about: "x", with: (1...4).map { "<img src=\(request.path)-\($0).gif>" }.joined())
    }
    for name in ["x", "y"] {
      sandbox.offer(name, (1...8).map { item("\($0)", ["url": "/a/\(name)\($0)"]) })
    }
    let keys: JSON = ["articles": 8, "images": true]
    try sandbox.configure(["x": sandbox.api("x", keys), "y": sandbox.api("y", keys)])
    try await rig.once()
    #expect(counts.current.most == 2)
    #expect(try sandbox.sql("SELECT count(*) FROM images") == ["64"])
  }

  @Test func anEntryThatHasLeftItsListGainsNoOtherListsHost() async throws {
    let intranet = try Origin(address: "127.0.0.2")
    defer { intranet.close() }
    intranet.serve("/list", "[]")
    sandbox.offer("blog", [item("1", ["url": intranet.url + "/secret"])])
    let urls: JSON = ["inside": intranet.url + "/list", "outside": origin.url + "/blog"]
    try sandbox.configure(["blog": ["type": "json", "urls": urls, "articles": 5] as JSON])
    try await rig.once()
    let entry = try #require(try rig.entries("blog/outside")?.first)
    sandbox.offer("blog", "2")
    try await rig.once()
    #expect(try await rig.ask(.article(of: entry))?.error?.description.contains("private") == true)
    #expect(intranet.requests().allSatisfy { $0.path == "/list" })
  }

  @Test func aPictureThatFailsHoldsBackNoListAndItsBackoffSparesRobotsToo() async throws {
    let other = try Origin()
    defer { other.close() }
    other.route("/robots.txt", reply: Reply("", status: 500))
    sandbox.link("page")
    let pictures = "<img src=\(origin.url)/blog><img src=\(other.url)/p.gif>"
    origin.route("/a/page", reply: .page(about: "x", with: pictures))
    try sandbox.configureBlog(["images": true])
    for _ in 0..<8 { #expect(try await rig.cron(after: .minutes(1)).failures.isEmpty) }
    // In the minutes 0, 1, 3 and 7, as for an article.
    #expect(other.requests().count == 4)
  }

  @Test func largeRobotsFilesCostNoListItsPlace() async throws {
    let rules = (0..<20_000).map { "Disallow: /ééé\($0)\n" }.joined()
    origin.serve("/robots.txt", "User-agent: *\n\(rules)Disallow: /a/closed")
    sandbox.link("closed")
    try sandbox.configureBlog(limits: ["max_size": "800KB"])
    #expect(try await rig.once().failures.isEmpty)
    #expect(try rig.ids("blog") == ["1"] && rig.paths(under: "/a/") == [])
  }

  @Test func aPauseThatAPageEarnsHoldsBackOnlyPages() async throws {
    sandbox.link("page")
    origin.route("/a/page", reply: Reply("", status: 429, headers: ["Retry-After": "600"]))
    try sandbox.configureBlog()
    try await rig.once()
    origin.route("/a/page", nil)
    rig.paths()
    #expect(try await rig.once().failures.isEmpty)
    #expect(rig.paths() == ["/blog"])
    try await rig.cron(after: .minutes(11))
    #expect(try sandbox.savedArticles() == ["page"])
  }
}
