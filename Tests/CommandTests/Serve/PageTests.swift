import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// What the server puts into its pages. `BrowserTests` has what they do.
struct PageTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func page(_ target: String, of server: Served, status: Int = 200) throws -> String {
    let response = try server.ask(target, headers: ["Accept": "text/html"])
    #expect(response.status == status, "\(target): \(response.text)")
    #expect(response.headers["content-security-policy"]?.hasPrefix("default-src 'none'") == true)
    return response.text.words.joined(separator: " ")
  }

  private func count(of part: String, in html: String) -> Int { html.ranges(of: part).count }

  @Test func eachEmptyStateSaysWhatToDo() async throws {
    let server = try await Served(in: sandbox)
    for target in ["/", "/list?name=hn/top", "/entry?source=hn&id=1", "/search?q=a", "/status"] {
      #expect(try page(target, of: server).contains("No cache yet"))
    }

    sandbox.fail("down")
    sandbox.offer("none", [JSON]())
    try sandbox.configure([
      "hn": sandbox.hackerNews(), "down": sandbox.source("feed", "/down"),
      "none": sandbox.api("none"),
    ])
    try await sandbox.run("syncworker", "once")
    try sandbox.tables.setTimes(ofList: "hn/new", staleAt: 4, expiresAt: 5)
    let expectations = [
      "/list?name=down": "syncworker try down", "/list?name=hn/new": "has expired",
      "/list?name=none": "has no entries now", "/search": "Type some words",
      "/search?q=zzz": "Nothing in the cache", "/entry?source=hn&id=1": "Load the comments",
      "/status": "No worker is running", "/": "HTTP 500",
    ]
    for (target, words) in expectations {
      #expect(try page(target, of: server).contains(words), "\(target)")
    }
    #expect(try page("/entry?source=hn&id=999", of: server, status: 404).contains("Ask the worker"))
    #expect(try page("/list?name=hn/tpo", of: server, status: 404).contains("did you mean"))
  }

  @Test func manyFeedsAreOneColumnThatMarksWhatIsStaleOrFailing() async throws {
    let feeds = try sandbox.feeds(12, posts: 3, size: 60)
    try sandbox.configure(["hn": sandbox.hackerNews(), "subs": feeds])
    sandbox.fail("f3")
    try await sandbox.run("syncworker", "once")
    try sandbox.tables.setTimes(ofList: "hn/top", staleAt: 4)
    let server = try await Served(in: sandbox)

    let front = try page("/", of: server)
    #expect(count(of: "data-list=", in: front) == 2 && count(of: "data-key=", in: front) == 20)
    #expect(front.contains(#"data-list="subs/latest""#) && front.contains("12 more lists"))
    #expect(front.contains(">stale<") && front.contains(">1 failing<"))
    #expect(try page("/list?name=subs/latest", of: server).contains("The 13 lists of subs"))
    #expect(try server.ask("/feeds/subs/latest.atom").text.contains("<title>subs/latest</title>"))
    let status = try page("/status", of: server)
    #expect(status.contains("HTTP 500") && count(of: "<rect", in: status) >= 2)
  }

  @Test func everyKindOfEntryHasAPage() async throws {
    sandbox.origin.youTube.withLock { _ = $0.addChannel("@a", uploads: 1) }
    sandbox.change(item: 1, ["type": "poll", "parts": [901], "text": "Which <i>one</i>?"])
    sandbox.change(item: 901, ["type": "pollopt", "text": "Tabs", "score": 7])
    sandbox.origin.serve("/u", "1")
    sandbox.origin.serve("/w", #"{"temperature": 21.5}"#)
    sandbox.origin.serve(
      "/p",
      #"<rss><channel><item><guid>1</guid><enclosure url="/1.mp3" type="audio/mpeg"/></item></channel></rss>"#
    )
    try sandbox.configure([
      "hn": sandbox.hackerNews(["threads": 1]), "yt": sandbox.youTube(["channels": ["@a"]]),
      "u": sandbox.urls("/u"), "w": sandbox.source("json", "/w", ["item": ""]),
      "p": sandbox.source("feed", "/p"),
    ])
    try await sandbox.run("syncworker", "once")
    let server = try await Served(in: sandbox)
    let expectations = [
      "hn/top": "Tabs (7 points)", "yt/latest": "1000 views", "u": "api/body?url=", "w": "21.5",
      "p": ">Audio<",
    ]
    for (list, words) in expectations {
      let rows = try page("/list?name=\(list)", of: server)
      let link = try #require(rows.split(separator: #"<a href="entry?"#).dropFirst().first)
      let query = String(link).cut(at: "\"").head.replacing("&amp;", with: "&")
      #expect(try page("/entry?" + query, of: server).contains(words), "\(list)")
    }
  }
}
