import FoundationEssentials
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// The routes of `syncquery serve` that are for programs.
struct APITests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func serveAfterARun() async throws -> Served {
    try await sandbox.run("syncworker", "once")
    return try await Served(in: sandbox)
  }

  private func ids(_ response: Client.Response) -> [String]? {
    response.json["entries"].array?.compactMap { $0["id"].string }
  }

  @Test func eachRouteGivesTheBytesOfItsCommand() async throws {
    let server = try await serveAfterARun()
    let commands = [
      "/api/lists": "lists --json",
      "/api/lists/hn/top?page=&limit=": "list hn/top --json",
      "/api/lists/hn%2Fnew?limit=2&page=1&flag&": "list hn/new --limit 2 --page 1 --json",
      "/api/lists/hn/top?page=9223372036854775807": "list hn/top --page 9223372036854775807 --json",
      "/api/entry?source=hn&id=1": "show hn 1 --json",
      "/api/search?q=year+swift&limit=2": "search year swift --limit 2 --json",
      "/feeds/hn/top.atom?limit=3": "list hn/top --limit 3 --atom",
      "/health": "health --json",
      "/metrics": "metrics",
    ]
    let responses = try commands.keys.map { (target: $0, response: try server.ask($0)) }
    for (target, response) in responses {
      let words = ["syncquery"] + (commands[target]?.words ?? [])
      let printed = try await Child(words, in: sandbox).finish().output
      #expect(response.status == 200 && response.text == printed, "\(target)")
    }
    #expect(try server.ask("/api/status").json["worker"].string == "stopped")
  }

  @Test func aListIsConditionalAndNeverOlderThanTheLastCommit() async throws {
    let server = try await serveAfterARun()
    let tag = try #require(try server.ask("/api/lists/hn/top").headers["etag"])
    for held in [tag, "W/" + tag, "\"other\", \(tag)", "*"] {
      let response = try server.ask("/api/lists/hn/top", headers: ["If-None-Match": held])
      #expect(response.status == 304 && response.body == [] && response.headers["etag"] == tag)
    }
    sandbox.rank([3, 2])
    try await sandbox.run("syncworker", "once")
    #expect(
      ids(try server.ask("/api/lists/hn/top", headers: ["If-None-Match": tag])) == ["3", "2"])
  }

  @Test func aFeedKeepsItsTagUntilItsContentChanges() async throws {
    try sandbox.configure(["hn": sandbox.hackerNews(), "f": filter(from: "hn/top")])
    let server = try await serveAfterARun()
    let targets = ["/feeds/hn/top.atom", "/feeds/f.atom?limit=50"]
    let tags = try targets.map { try #require(try server.ask($0).headers["etag"]) }
    func statuses() throws -> [Int] {
      try zip(targets, tags).map { try server.ask($0, headers: ["If-None-Match": $1]).status }
    }
    try await sandbox.run("syncworker", "once")
    #expect(try statuses() == [304, 304])
    sandbox.change(item: 5, ["title": "Edited"])
    try await sandbox.run("syncworker", "once")
    #expect(try statuses() == [200, 200])
  }

  @Test func aListTurnsStaleAndExpiresWithNoCommit() async throws {
    let server = try await serveAfterARun()
    let now = Date().unixSeconds
    try sandbox.tables.setTimes(ofList: "hn/top", staleAt: now + 3, expiresAt: now + 5)
    try await eventually { try server.ask("/api/lists/hn/top").json["stale"].bool == true }
    #expect(try server.ask("/health").status == 503)
    try await eventually { try server.ask("/api/lists/hn/top").status == 503 }
  }

  @Test func everyReadIsCountedAsAHit() async throws {
    let server = try await serveAfterARun()
    for _ in 1...5 { _ = try server.ask("/api/lists/hn/top") }
    server.process.signal(15)
    try await server.process.finish()
    try await sandbox.run("syncworker", "once")
    #expect(try CacheReader(path: sandbox.database).status()?.activity.hits == 5)
  }

  @Test func anErrorIsJSONThatNamesItsCause() async throws {
    let server = try await serveAfterARun()
    let cases = [
      ("GET", "/api/lists/hn/tpo", 404, "hn/top"), ("GET", "/api/lists/hn", 404, "is a source"),
      ("GET", "/api/lists/hn/top?page=0", 400, "page"),
      ("GET", "/api/lists/%00%FF", 404, "no list"),
      ("GET", "/api/lists/hn/top?limit=1e9", 400, "limit"),
      ("GET", "/api/entry?id=1", 400, "source"),
      ("GET", "/api/entry?source=hn&id=0", 404, "no entry"), ("GET", "/api/search", 400, "q"),
      ("GET", "/api/new/hn/top?after=-1", 400, "after"), ("GET", "/api/new/x", 404, "no list"),
      ("GET", "/api/image?url=x", 404, "no image"), ("GET", "/feeds/hn/top", 404, "nothing"),
      ("GET", "/assets/../../etc/passwd", 404, "no such"), ("GET", "/api/refresh/hn", 405, "POST"),
      ("POST", "/api/lists", 405, "GET"), ("OPTIONS", "/api/lists", 405, "GET"),
      ("POST", "/api/more/hn", 404, "is a source"),
      ("POST", "/list?name=hn/top&do=x", 400, "cannot"),
    ]
    for (method, target, status, cause) in cases {
      let response = try server.ask(target, method: method)
      #expect(response.status == status, "\(target)")
      #expect(response.json["error"].string?.contains(cause) == true, "\(target): \(response.text)")
    }
  }

  @Test func arrivalsGoOnFromASeq() async throws {
    sandbox.rank([1, 2])
    let server = try await serveAfterARun()
    let first = try #require(try server.ask("/api/new/hn/top").json.array)
    let seq = try #require(first.last?["seq"].int)
    #expect(try first.count == 2 && server.ask("/api/new/hn/top?after=\(seq)").json == .array([]))
    sandbox.rank([3, 1])
    try await sandbox.run("syncworker", "once")
    let next = try server.ask("/api/new/hn/top?after=\(seq)").json.array
    #expect(next?.map { $0["id"].string } == ["3"])
  }

  @Test func aRequestIsQueuedForTheNextRun() async throws {
    let server = try await serveAfterARun()
    let response = try server.ask("/api/more/hn/top", method: "POST")
    #expect(response.status == 202 && response.json == ["state": "queued", "worker": "stopped"])
    try await sandbox.run("syncworker", "once", "--due")
    #expect(ids(try server.ask("/api/lists/hn/top"))?.count == 60)
  }

  @Test(arguments: [
    ("text/html", true), ("image/svg+xml", true), ("text/plain; a=b, text/html", true),
    ("application/json; charset=utf-8", false),
  ])
  func savedBytesCannotRunOrBeShownWithTheToken(type: String, isDownload: Bool) async throws {
    sandbox.origin.serve("/u", "<script>1</script>", headers: ["Content-Type": type])
    try sandbox.configure(["u": sandbox.urls("/u")])
    let response = try await serveAfterARun().ask("/api/body?url=\(sandbox.origin.url)/u")
    #expect(response.text == "<script>1</script>" && response.headers["content-type"] == type)
    #expect(response.headers["content-security-policy"] == "sandbox; default-src 'none'")
    #expect(response.headers["x-content-type-options"] == "nosniff")
    #expect((response.headers["content-disposition"] == "attachment") == isDownload)
  }

  @Test func aFeedOfAListCanBeReadAsAFeed() async throws {
    let item: JSON = [
      "id": "a b/é", "title": "1 < 2 & <b>3</b> ]]>\u{FFFE}", "url": "https://example.com/?a=1&b=2",
      "html": "<p onclick=x>Kept<script>1</script> <a href=/more>on</a>",
      "published_at": 1_700_000_000,
    ]
    sandbox.origin.serve("/a", [item, ["id": 2]].json.text)
    try sandbox.configure(["a": sandbox.source("json", "/a")])
    let atom = try await serveAfterARun().ask("/feeds/a.atom")
    try sandbox.write(atom.text, to: "a.atom")
    let script = """
      import xml.etree.ElementTree as tree
      for entry in tree.parse('a.atom').findall('{*}entry'):
          print(*(entry.findtext('{*}' + name) for name in ('id', 'title', 'content')), sep='|')
      """
    let expected = """
      urn:syncworker:entry:a:a%20b/%C3%A9|1 < 2 & <b>3</b> ]]>|<p>Kept <a href="https://example.com/more">on</a></p>
      urn:syncworker:entry:a:2|2|2

      """
    #expect(try await sandbox.run("python3", "-c", script).output == expected)
    #expect(atom.text.contains("<updated>2023-11-14T22:13:20Z</updated>"))
  }
}
