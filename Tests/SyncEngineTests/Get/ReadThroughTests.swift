import Glibc
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncHTTP
import SyncStore
import SyncTestSupport
import Testing

struct ReadThroughTests {
  let rig: Rig

  init() async throws { rig = try await Rig() }

  @discardableResult
  private func get(
    _ path: String = "/a", _ headers: String = "", mode: ReadThrough.Mode = .normal
  ) async throws
    -> String
  {
    let cache = try await ReadThrough(
      mode: mode, followsRedirects: true, store: rig.store, limits: Limits(),
      client: rig.makeClient(), clock: rig.clock, log: rig.log)
    let url = try #require(WebURL(rig.origin.url + path))
    let response = try await cache.get(url, headers: Headers(lines: headers))
    await cache.revalidate()
    return String(utf8: response.body)
  }

  @Test func servesWhileFreshAndThenRevalidates() async throws {
    rig.origin.serve(
      "/a", "a", headers: ["Cache-Control": "max-age=60", "Set-Cookie": "cookie-value"])
    for (path, seconds) in [
      ("/a?x=1&y=2", 0), ("/a?y=2&x=1", 59), ("/a?x=1&y=2", 1), ("/a?x=1&y=2", 59),
    ] {
      rig.advance(.seconds(seconds))
      #expect(try await get(path) == "a")
    }
    try await get("/a?x=1&y=2", mode: .refresh)
    #expect(rig.statuses() == [200, 304, 304])
    #expect(try await !rig.sandbox.stores("cookie-value"))
  }

  @Test(arguments: [Reply.hangUp, Reply("down", status: 503)])
  func servesTheSavedCopyWhenTheOriginIsDown(reply: Reply)
    async throws
  {
    rig.origin.serve("/a", "a")
    try await get()
    rig.origin.route("/a", reply: reply)
    #expect(try await get() == "a")
    #expect(rig.warnings.count == 1)
    rig.advance(.days(7))
    await #expect(throws: Failure.self) { try await get(mode: .offline) }
  }

  @Test(arguments: [302, 303, 307]) func followsATemporaryRedirectThatItHasSeenOnlyWhenItCannotAsk(
    status: Int
  )
    async throws
  {
    for page in ["b", "c"] {
      rig.origin.serve("/\(page)", page)
      rig.origin.route("/a", reply: Reply("", status: status, headers: ["Location": "/\(page)"]))
      #expect(try await get() == page)
    }
    #expect(try await get(mode: .offline) == "c")
    #expect(rig.statuses() == [status, 200, status, 200])
    rig.origin.close()
    #expect(try await get() == "c")
  }

  @Test(arguments: [301, 302], ["/b?signature=", "/b#access_token=", "app://done?code="])
  func aRedirectWithACredentialIsNotSaved(status: Int, location: String) async throws {
    rig.origin.route(
      "/a", reply: Reply("", status: status, headers: ["Location": location + "made-up-314"]))
    rig.origin.serve("/b", "b")
    #expect((try? await get()) == (location.hasPrefix("/b") ? "b" : nil))
    #expect(try await !rig.sandbox.stores("made-up-314"))
  }

  @Test func aSavedRedirectDoesNotHideASourcesBodyFromReaders() async throws {
    rig.origin.route("/a", reply: Reply("", status: 302, headers: ["Location": "/b"]))
    rig.origin.serve("/b", "b")
    try rig.sandbox.configure(["api": rig.sandbox.urls("/a")])
    try await rig.once()
    try await get()
    #expect(try rig.cache.response(for: rig.origin.url + "/a")?.status == 200)
  }

  @Test(arguments: [(0o700, 2), (0o755, 3)]) func keepsAccountsApartAndOutOfASharedCache(
    mode: mode_t, requests: Int
  )
    async throws
  {
    for path in [rig.database, rig.store.layout.wal] { chmod(path, 0o644) }
    chmod(rig.store.layout.folder, mode)
    rig.origin.route("/a") {
      Reply(
        String($0.headers["authorization"]?.suffix(2) ?? ""),
        headers: ["Cache-Control": "max-age=60"])
    }
    for user in ["al", "bo", "al"] {
      #expect(try await get("/a", "Authorization:Bearer token-" + user) == user)
    }
    #expect(rig.statuses().count == requests)
    #expect(try await !rig.sandbox.stores("token-"))
  }

  @Test func aSortKeyIsNoCredentialEvenInASharedCache() async throws {
    for path in [rig.database, rig.store.layout.wal] { chmod(path, 0o644) }
    chmod(rig.store.layout.folder, 0o755)
    rig.origin.serve("/a", #"{"published_at": 1}"#)
    for _ in 1...2 { try await get("/a?sort_key=published_at") }
    #expect(rig.statuses() == [200, 304])
  }

  @Test func aPauseThatItEarnsHoldsBackTheSourcesToo() async throws {
    rig.origin.route("/a", reply: Reply("", status: 429))
    try await get()
    #expect(try await rig.cron().complaints.contains("paused until"))
    #expect(rig.statuses() == [429])
  }

  @Test func aCustomHeaderMayNameAnAccountToo() async throws {
    rig.origin.route("/a") {
      Reply($0.headers["x-access-code"] ?? "", headers: ["Cache-Control": "max-age=60"])
    }
    for user in ["al", "bo"] { #expect(try await get("/a", "X-Access-Code:" + user) == user) }
  }

  @Test func keepsAVariantForEachValue() async throws {
    rig.origin.route("/a") {
      Reply($0.headers["foo"] ?? "none", headers: ["Cache-Control": "max-age=60", "Vary": "Foo"])
    }
    for value in ["1", "2", "1", "2"] { #expect(try await get("/a", "Foo:" + value) == value) }
    #expect(try await get() == "none")
    #expect(rig.statuses().count == 3)
  }
}
