import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// How channels, playlists and videos are found, with a key and without.
struct YouTubeListTests {
  private static let id = "UC" + String(repeating: "k", count: 22)
  private static let playlist = "PLabcdefghijkl"
  private static let feed = """
    <feed xmlns:yt="http://www.youtube.com/xml/schemas/2015">
    <entry><yt:videoId>aaaaaaaaaaa</yt:videoId><title>One</title></entry></feed>
    """

  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func configure(_ keys: JSON) throws {
    try sandbox.configure(["yt": sandbox.youTube(keys)])
  }

  private static func page(of channel: String) -> Reply {
    let script = String(repeating: "x", count: 1_500_000)
    let link = "<link rel='canonical' href='https://www.youtube.com/channel/\(channel)'>"
    return Reply("<html><body><script>\(script)</script>\(link)")
  }

  @Test(arguments: [
    ("@kéttles", "/@k%C3%A9ttles", "@kéttles"),
    ("youtube.com/user/Old/videos", "/user/Old", "user/Old"),
    ("gdata.youtube.com/feeds/base/users/Old/uploads", "/user/Old", "user/Old"),
    ("youtube.com/c/New", "/c/New", "c/New"),
  ])
  func withoutAKeyANameIsResolvedOnce(link: String, path: String, list: String) async throws {
    rig.origin.route(path, reply: Self.page(of: Self.id))
    try configure(["api_key": false, "channels": link])
    #expect(try await rig.once().complaints.contains("HTTP 404"))
    rig.origin.route("/feeds/videos.xml") {
      Reply($0.query["channel_id"] == Self.id ? Self.feed : "")
    }
    try await rig.once()
    try configure(["api_key": false, "channels": link, "page_size": 5])
    #expect(try await rig.cron().complaints == "")
    #expect(try rig.ids("yt/" + list) == ["aaaaaaaaaaa"] && rig.origin.requests(path).count == 1)
  }

  @Test func aHandleResolvesWhereYouTubeAsksForConsent() async throws {
    rig.origin.route("/@kettles") { request in
      let hasAnswered = request.headers["cookie"]?.contains("SOCS=") == true
      return hasAnswered ? Self.page(of: Self.id) : Reply("<html><body>Before you continue")
    }
    rig.origin.serve("/feeds/videos.xml", Self.feed)
    try configure(["api_key": false, "channels": "@kettles"])
    #expect(try await rig.once().complaints == "" && rig.ids("yt/@kettles") == ["aaaaaaaaaaa"])
  }

  @Test func aNameThatLeadsNowhereSaysSo() async throws {
    rig.origin.serve("/@consent", "<html><body>Before you continue")
    try configure(["api_key": false, "channels": ["@nobody", "@consent"]])
    let complaints = try await rig.once().complaints
    #expect(complaints.contains("knows no channel @nobody") && complaints.contains("UC… id"))
  }

  @Test func anOldExportLoadsWithAKey() async throws {
    let (videos, custom) = rig.origin.youTube.withLock { youTube in
      let old = youTube.addChannel("@old", uploads: 1)
      let custom = youTube.addChannel("@custom", uploads: 1)
      let long = youTube.addVideos(1)
      youTube.playlists["UULFabcdefghijkl"] = long
      return (long + youTube.uploads(of: custom) + youTube.uploads(of: old), custom)
    }
    rig.origin.route("/c/custom", reply: Self.page(of: custom))
    let paths = [
      "feeds/videos.xml?user=old", "feeds/videos.xml?playlist_id=UULFabcdefghijkl", "c/custom",
    ]
    let outlines = paths.map { "<outline xmlUrl='https://www.youtube.com/\($0)'/>" }
    try sandbox.write("<opml>\(outlines.joined())</opml>", to: "old.opml")
    try configure(["channels_file": "old.opml"])
    #expect(try await rig.once().complaints == "")
    #expect(try rig.ids("yt/latest") == videos)
    #expect(rig.origin.requests("/c/").map { $0.headers["x-goog-api-key"] } == [nil])
  }

  @discardableResult
  private func addToPlaylist(_ count: Int, at time: Date? = nil) -> [String] {
    rig.origin.youTube.withLock { youTube in
      let ids = youTube.addVideos(count)
      youTube.playlists[Self.playlist, default: []] += ids
      for id in ids { youTube.additions[id] = time }
      return ids
    }
  }

  @Test func aPlaylistIsKeptWholeUnlessPagesAreGiven() async throws {
    let list = "yt/" + Self.playlist
    var subscriber = Subscriber()
    let ids = addToPlaylist(60)
    try configure(["playlists": Self.playlist])
    try await rig.cron()
    #expect(try rig.ids(list) == ids && subscriber.news(on: list, of: rig).count == 60)
    addToPlaylist(1)
    try await rig.cron(after: .minutes(30))
    #expect(try subscriber.news(on: list, of: rig) == ["Workshop diary, part 61"])
    try configure(["playlists": Self.playlist, "pages": 1])
    try await rig.cron(after: .minutes(30))
    #expect(try rig.ids(list) == Array(ids.prefix(50)) && rig.summary(list)?.hasMore == true)
  }

  @Test func afterAnUpgradeOnlyWhatIsNewInTheRestOfAPlaylistArrives() async throws {
    let list = "yt/" + Self.playlist
    var subscriber = Subscriber()
    addToPlaylist(60)
    try configure(["playlists": Self.playlist, "pages": 1])
    try await rig.cron()
    #expect(try subscriber.news(on: list, of: rig).count == 50)
    try sandbox.tables.markAsJustUpgraded()
    addToPlaylist(1, at: rig.clock.now + .minutes(10))
    try configure(["playlists": Self.playlist])
    // A real clock is never on the second.
    try await rig.cron(after: .minutes(30) + .milliseconds(500))
    #expect(try rig.ids(list)?.count == 61)
    #expect(try subscriber.news(on: list, of: rig) == ["Workshop diary, part 61"])
  }

  @Test func aPlaylistShowsWhatIsAddedAtItsEndAndItsPagesAreCounted() async throws {
    let ids = addToPlaylist(100)
    try configure(["playlists": Self.playlist, "pages": 3])
    try await rig.cron()
    let added = addToPlaylist(1)
    rig.statuses()
    try await rig.cron(after: .minutes(30))
    #expect(try rig.ids("yt/" + Self.playlist) == ids + added)
    #expect(rig.statuses() == [304, 200, 200, 200, 200])
    let summary = try rig.config().sources.first?.quotaForecast?.summary
    #expect(summary?.hasPrefix("about \(48 * 3 + 2 * 6) quota units") == true)
  }

  @Test func aVideoThatMayNotBeEmbeddedStaysListedAndKeepsItsTitle() async throws {
    rig.origin.serve("/feeds/videos.xml", Self.feed)
    rig.origin.route("/oembed", reply: Reply("Unauthorized", status: 401))
    try configure([
      "api_key": false, "channels": Self.id, "videos": ["aaaaaaaaaaa", "bbbbbbbbbbb"],
    ])
    for _ in 1...2 { #expect(try await rig.once().complaints == "") }
    let entries = try #require(try rig.entries("yt/videos"))
    #expect(entries.map(\.title) == ["One", nil])
    #expect(entries.last?.url == "https://www.youtube.com/watch?v=bbbbbbbbbbb")
  }

  @Test(arguments: [
    ("playlistItemsNotAccessible", false), ("channelSuspended", false),
    ("accessNotConfigured", true),
  ])
  func onlyAnErrorAboutTheKeyBlamesIt(reason: String, blamesKey: Bool) async throws {
    rig.origin.route("/youtube/*", reply: FakeYouTube.error(403, reason: reason))
    try configure(["playlists": "PLabcdefghijkl"])
    let complaints = try await rig.once().complaints
    #expect(complaints.contains(reason) && complaints.contains("key") == blamesKey)
  }
}
