import FoundationEssentials
import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncSources

struct ShortsTests {
  let rig: Rig
  let channel: String
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig(start: PacificDay.containing(Date()).upperBound)
    channel = rig.origin.youTube.withLock { $0.addChannel("@one", uploads: 2) }
    try configure()
  }

  private var ids: [String]? { get throws { try rig.ids("yt/" + channel) } }
  private var playlistOfShorts: String { "UUSH" + channel.dropFirst(2) }

  private var uploadsWithoutShorts: [String] {
    let youTube = rig.origin.youTube.current
    return youTube.uploads(of: channel).filter {
      youTube.playlists[playlistOfShorts]?.contains($0) != true
    }
  }

  private func configure(_ keys: JSON = [:]) throws {
    try sandbox.configure([
      "yt": sandbox.youTube(keys.merging(["channels": channel, "shorts": false, "every": "30m"]))
    ])
  }

  private func upload(_ count: Int, asShorts: Bool) {
    rig.origin.youTube.withLock { _ = $0.addBriefVideos(count, to: channel, asShorts: asShorts) }
  }

  /// The requests of a run half an hour later: all of them, and those for the playlist of Shorts.
  private func requestsOfNextRun(byHand: Bool = false) async throws -> [Int] {
    rig.origin.takeRequests()
    rig.advance(.minutes(30))
    #expect(try await (byHand ? rig.once() : rig.cron()).complaints == "")
    #expect(try ids == uploadsWithoutShorts)
    let requests = rig.origin.takeRequests()
    return [requests.count, requests.count { $0.query["playlistId"] == playlistOfShorts }]
  }

  @Test func onlyANewVideoThatIsShortEnoughCostsAUnitMore() async throws {
    #expect(try await requestsOfNextRun() == [4, 0])
    for isShort in [false, true, false] {
      upload(1, asShorts: isShort)
      #expect(try await requestsOfNextRun() == [4, 1])
      #expect(try await requestsOfNextRun() == [1, 0])
    }
    rig.origin.youTube.withLock { _ = $0.addVideos(1, to: channel) }
    #expect(try await requestsOfNextRun() == [3, 0])
    for _ in 1...2 { #expect(try await requestsOfNextRun(byHand: true) == [4, 0]) }
    // The oldest of the brief ones was looked for before the playlist was there.
    let marks = try rig.entries("yt/" + channel)?.map { JSON(text: $0.details)?["is_short"].bool }
    #expect(marks == [false, false, nil, false, false])
  }

  @Test func aBriefVideoThatIsOnTwoListsSettles() async throws {
    upload(1, asShorts: true)
    upload(1, asShorts: false)
    try configure(["videos": Array(uploadsWithoutShorts.prefix(1))])
    for _ in 1...3 { _ = try await requestsOfNextRun() }
    let revisions = try rig.cache.lists().map(\.revision)
    _ = try await requestsOfNextRun()
    #expect(try rig.cache.lists().map(\.revision) == revisions)
  }

  @Test func aFirstLoadReadsAsFarBackAsItMust() async throws {
    upload(1, asShorts: false)
    upload(70, asShorts: true)
    try configure(["pages": 2])
    #expect(try await requestsOfNextRun().last == 2)
  }

  @Test func moreGetsPastPagesOfShorts() async throws {
    upload(9, asShorts: true)
    rig.origin.youTube.withLock { _ = $0.addVideos(1, to: channel) }
    try configure(["page_size": 3])
    try await rig.once()
    for _ in 1...3 { try await rig.ask(.more("yt/" + channel)) }
    #expect(try ids == uploadsWithoutShorts)
  }

  @Test func noShortSlipsInWhileItsPlaylistIsDown() async throws {
    _ = try await requestsOfNextRun()
    upload(1, asShorts: true)
    rig.origin.interceptor.withLock { [playlistOfShorts] in
      $0 = { $0.query["playlistId"] == playlistOfShorts ? Reply("", status: 500) : nil }
    }
    #expect(try await rig.cron(after: .minutes(30)).complaints.contains("HTTP 500"))
    rig.origin.interceptor.withLock { $0 = nil }
    #expect(try await requestsOfNextRun().last == 1)
  }

  @Test(arguments: [true, false])
  func withoutAKeyTheLinkOrThePlaylistTells(namesPlaylist: Bool) async throws {
    func entries(_ links: [String]) -> String {
      links.map { "<entry><yt:videoId>\($0.suffix(11))</yt:videoId><link href='/\($0)'/></entry>" }
        .joined()
    }
    let uploads = entries(["watch?v=ordinary001", "shorts/short000001", "watch?v=short000002"])
    let shorts = "<yt:playlistId>\(playlistOfShorts)</yt:playlistId>" + entries(["short000002"])
    rig.origin.route("/feeds/videos.xml") { request in
      let content = request.query["playlist_id"] != nil && namesPlaylist ? shorts : uploads
      let namespace = "xmlns:yt='http://www.youtube.com/xml/schemas/2015'"
      return Reply(
        "<feed \(namespace)><title>\(Int.random(in: 0...Int.max))</title>\(content)</feed>")
    }
    try configure(["api_key": false])
    rig.origin.interceptor.withLock {
      $0 = { $0.query["playlist_id"] == nil ? nil : Reply("", status: 500) }
    }
    #expect(try await rig.once().complaints == "")
    #expect(try ids == ["ordinary001", "short000002"])
    rig.origin.interceptor.withLock { $0 = nil }
    rig.origin.takeRequests()
    for _ in 1...2 { #expect(try await rig.once().complaints == "") }
    #expect(try ids == ["ordinary001"] + (namesPlaylist ? [] : ["short000002"]))
    #expect(rig.origin.requests().count == 3)
  }
}
