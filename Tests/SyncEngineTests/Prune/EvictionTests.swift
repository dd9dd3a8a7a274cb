import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// What is evicted gives its room back, so that nothing more precious has to go.
struct EvictionTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func usedBytes() async throws -> Int {
    try await rig.store.read { try $0.space.usedBytes() }
  }

  @Test func articlesMakeRoomForWhatIsKept() async throws {
    let empty = try await usedBytes()
    rig.origin.route("/a/*") { request in
      let words = (1...300).map { Checksum("\(request.path)\($0)").hex.prefix(6) }
      return .page(about: "ice", with: "<p>\(words.joined(separator: " ")).</p>")
    }
    try sandbox.configureBlog(["keep": "30d"])
    for batch in 0..<4 {
      sandbox.offer("blog", (0..<40).map { item("\(batch)x\($0)", ["url": "/a/\(batch)x\($0)"]) })
      try await rig.once()
    }
    let maxSize = empty + 250_000
    #expect(try await usedBytes() > maxSize * 2)
    try sandbox.configureBlog(["keep": "30d"], limits: ["max_size": maxSize])
    #expect(try await rig.cron().complaints == "")
    #expect(try sandbox.sql("SELECT count(*) FROM entries") == ["160"])
    #expect(rig.store.layout.bytes <= maxSize)
  }

  @Test func theFailureOfAnImageGoesWithItsEntry() async throws {
    rig.origin.route("/i/*", reply: Reply("", status: 410))
    try sandbox.configure(["a": sandbox.api("a", ["images": true])], limits: ["max_entries": 0])
    for number in 1...3 {
      sandbox.offer("a", [item("\(number)", ["image_url": "/i/\(number)"])])
      try await rig.once()
    }
    #expect(try sandbox.tables.urlsOfFailedImages() == [rig.origin.url + "/i/3"])
  }

  @Test func entriesHaveNoLimitOnTheirNumberUnlessOneIsSet() async throws {
    try sandbox.configure(["a": sandbox.api("a")])
    for batch in 0..<3 {
      sandbox.offer("a", (0..<600).map { item("\(batch)x\($0)") })
      try await rig.once()
    }
    #expect(try sandbox.sql("SELECT count(*) FROM arrivals") == ["1800"])
  }
}
