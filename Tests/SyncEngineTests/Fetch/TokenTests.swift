import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// Tokens that a configured URL has under no telling name.
struct TokenTests {
  private static let token = "9f2c41d7e8b34a60b5c1d2e3f4a59687"
  private static let other = "0b7e55c2a1d94f3e8c6a7b2d1e0f9a48"

  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func expectNoTrace() async throws {
    #expect(try await !sandbox.stores(Self.token))
    #expect(!rig.messages.joined().contains(Self.token))
  }

  @Test func aFeedThatRepeatsItStaysConditionalAndHasItsImages() async throws {
    let path = "/private/\(Self.token)/feed.xml"
    let url = rig.origin.url + path
    rig.origin.serve(
      path,
      """
      <feed xmlns="http://www.w3.org/2005/Atom"><link rel="self" href="\(url)"/>
      <link href="\(url)"/><entry><id>1</id>
      <link rel="enclosure" type="image/gif" href="a.gif"/></entry></feed>
      """)
    rig.origin.serve("/private/\(Self.token)/a.gif", "GIF89a")
    try sandbox.configure(["s": sandbox.opml([(url, path)], ["images": true])])
    for _ in 1...2 { #expect(try await rig.once().complaints == "") }
    #expect(rig.origin.requests(path).map(\.status) == [200, 304])
    #expect(try sandbox.sql("SELECT data FROM images") == ["GIF89a"])
    rig.origin.route(path, reply: Reply("no such token: \(Self.token)", status: 410))
    #expect(try await rig.once().complaints.contains("410"))
    try await expectNoTrace()
  }

  @Test func aPostThatGoesByARelativeLinkOutlastsANewToken() async throws {
    var subscriber = Subscriber()
    for (token, news) in [(Self.token, ["ash"]), (Self.other, [])] {
      sandbox.serve(posts: [post("ash", link: "ash.html", day: nil)], at: "/\(token)/feed")
      try sandbox.configure(["s": sandbox.source("feed", "/\(token)/feed")])
      try await rig.once()
      #expect(try subscriber.news(on: "s", of: rig) == news)
    }
    try await expectNoTrace()
  }

  @Test func urlsThatDifferOnlyInItStayApartAndAreFoundByTheirFullText() async throws {
    let paths = [Self.token, Self.other].map { "/u/\($0)" }
    for (path, body) in zip(paths, ["one", "two"]) { rig.origin.serve(path, body) }
    try sandbox.configure(["u": sandbox.urls(paths[0], paths[1])])
    try await rig.once()
    let urls = paths.map { rig.origin.url + $0 }
    let bodies = try urls.map { try rig.cache.response(for: $0).map { String(utf8: $0.body) } }
    #expect(bodies == ["one", "two"])
    #expect(try urls.compactMap { try rig.detail($0, of: "u")?.entry.id } == rig.ids("u"))
    try await expectNoTrace()
    try await rig.pruner.clear([urls[0]])
    #expect(try sandbox.sql("SELECT body FROM responses") == ["two"])
  }

  @Test(arguments: ["api_key=marker-31", "k=\(token)"])
  func onlyAKeyGoesToANextPageThatLacksIt(parameter: String) async throws {
    rig.origin.route("/a") { request in
      guard request.query["page"] == nil else { return Reply(#"[{"id": 2}]"#) }
      return Reply(#"[{"id": 1}]"#, headers: ["Link": #"</a?page=2>; rel="next""#])
    }
    try sandbox.configure(["a": sandbox.api("a?" + parameter, ["pages": 2])])
    try await rig.once()
    let names = rig.origin.requests().last?.query.keys.sorted()
    #expect(names == (parameter.hasPrefix("api_key") ? ["api_key", "page"] : ["page"]))
    #expect(try await !sandbox.stores("marker-31"))
    try await expectNoTrace()
  }

  @Test func theArticleOfAURLIsMadeOfItsSavedBodyAndFollowsIt() async throws {
    let path = "/log/\(Self.token)"
    try sandbox.configure(["u": sandbox.urls(path, keys: ["articles": 1])])
    for word in ["glacier", "moraine"] {
      rig.origin.route(path, reply: .page(about: word))
      try await rig.once()
      #expect(try rig.found(word).count == 1 && rig.paths() == [path])
    }
    #expect(try rig.found("glacier") == [])
    try await expectNoTrace()
  }
}
