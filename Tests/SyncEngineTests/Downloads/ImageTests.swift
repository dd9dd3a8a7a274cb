import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct ImageTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  @Test func imagesAreFetchedOnceAndFailuresBackOff() async throws {
    let stranger = try Origin(address: "127.0.0.2")
    defer { stranger.close() }
    let images = ["/a.gif", "/a.gif", "/page.gif", stranger.url + "/a.gif"]
    rig.origin.serve(
      "/items", images.enumerated().map { ["id": $0, "image_url": $1] as JSON }.json.text)
    rig.origin.serve("/a.gif", "GIF89a")
    rig.origin.serve("/page.gif", "<html>", headers: ["Content-Type": "image/gif"])
    try sandbox.configure([
      "photos": sandbox.source("json", "/items", ["images": true, "every": "1m"])
    ])
    for _ in 0..<7 { #expect(try await rig.cron(after: .minutes(1)).failures.isEmpty) }
    #expect(try sandbox.sql("SELECT content_type FROM images") == ["image/gif"])
    #expect(
      [
        rig.origin.requests("/a.gif").count, rig.origin.requests("/page.gif").count,
        stranger.requests().count,
      ] == [
        1, 3, 0,
      ])

    rig.origin.serve("/page.gif", "GIF89a")
    #expect(
      try await rig.ask(.image(of: Entry(source: "photos", id: "2", kind: .item)))?.error == nil)
    #expect(try rig.cache.image(at: rig.origin.url + "/page.gif")?.body.count == 6)
  }

  @Test(arguments: [
    ("/page.gif", "not an image"), ("/missing.gif", "HTTP 404"),
    ("http://127.0.0.2:1/a.gif", "private address"),
  ])
  func theLogSaysWhyImagesWereRefused(url: String, cause: String) async throws {
    let items = (1...3).map { ["id": $0, "image_url": "\(url)?n=\($0)&token=made-up-314"] as JSON }
    rig.origin.serve("/items", items.json.text)
    rig.origin.serve("/page.gif", "<html>")
    try sandbox.configure(["photos": sandbox.source("json", "/items", ["images": true])])
    let result = try await sandbox.run("syncworker", "once")
    #expect(result.code == 0)
    #expect(result.errors.contains("the images of photos: 3 of 3 failed"))
    #expect(result.errors.contains(url) && result.errors.contains(cause))
    let verbose = try await sandbox.run("syncworker", "once", "--verbose").errors
    #expect(verbose.parts("\n").count { $0.contains(cause) } == 3 + 1)
    #expect(!verbose.contains("made-up-314"))
  }

  @Test(arguments: [(502, 1), (410, 0)])
  func neitherARetryNorANewConfigWaitsForTheListsRefresh(status: Int, retries: Int) async throws {
    rig.origin.serve("/items", #"[{"id": 1, "image_url": "/a.gif"}]"#)
    rig.origin.route("/a.gif", reply: Reply("", status: status))
    for wantsImages in [false, true] {
      let keys: JSON = ["images": wantsImages, "every": "1d"]
      try sandbox.configure(["photos": sandbox.source("json", "/items", keys)])
      try await rig.cron()
    }
    #expect(rig.statuses() == [200, status])
    rig.origin.serve("/a.gif", "GIF89a")
    try await rig.cron(after: .minutes(1))
    #expect(rig.statuses() == [])
    try await rig.cron(after: .minutes(5))
    #expect(try rig.statuses().count == retries && sandbox.tables.count(.images) == retries)
  }

  @Test func aRetryThatFindsNoRoomWaitsForTheNextRefresh() async throws {
    let items = (0...40).map { ["id": $0, "image_url": "/i/\($0)"] as JSON }
    rig.origin.serve("/items", items.json.text)
    rig.origin.route("/i/*") { request in
      request.path == "/i/0"
        ? Reply("", status: 404) : Reply("GIF89a" + String(repeating: "x", count: 50_000))
    }
    let keys: JSON = ["images": true, "every": "1d", "connections": 1]
    try sandbox.configure(
      ["photos": sandbox.source("json", "/items", keys)], limits: ["max_size": "2MB"])
    for _ in 1...5 { try await rig.cron(after: .minutes(6)) }
    #expect(rig.messages.count { $0.contains("the images of photos") } == 2)
  }

  @Test func anImageThatTwoListsShowIsDownloadedOnce() async throws {
    rig.origin.serve("/items", #"[{"id": 1, "image_url": "/a.gif"}]"#)
    rig.origin.serve("/a.gif", "GIF89a")
    let source = sandbox.source("json", "/items", ["images": true])
    try sandbox.configure(["a": source, "b": source])
    try await rig.once()
    #expect(rig.origin.requests("/a.gif").count == 1)
  }
}
