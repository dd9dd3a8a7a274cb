import SyncCore
import SyncEngine
import SyncTestSupport
import Testing

struct ConfigTests {
  private func config(_ text: String, _ variables: [String: String] = [:]) throws -> Config {
    try Config(text, path: "/etc/x/config.json", environment: Environment(variables))
  }

  @Test(arguments: [
    (
      #"{"type": "hackernews", "evry": "5m"}"#,
      #"sources.s.evry: unknown key; did you mean "every"?"#
    ),
    (#"{"Type": "feed"}"#, #"did you mean "type"?"#),
    (#"{"type": "fead"}"#, #"did you mean "feed"?"#),
    (#"{"type": "hackernews", "lists": ["tpo"]}"#, "sources.s.lists[0]"),
    (#"{"type": "hackernews", "pages": 1e99}"#, "from 1 to 500"),
    (#"{"type": "hackernews", "every": 0}"#, "a second or more"),
    (#"{"type": "feed"}"#, #"either "url", "opml" or "command""#),
    (#"{"type": "feed", "url": "example.com"}"#, "https://"),
    (#"{"type": "feed", "opml": "none.opml"}"#, "/etc/x/none.opml"),
    (#"{"type": "json", "url": "http://a.example", "items": "data.items"}"#, #""/data/items"?"#),
    (#"{"type": "urls", "urls": [], "urls": []}"#, "given twice"),
    (#"{"type": "youtube", "videos": ["x"]}"#, "videos[0]"),
    (#"{"type": "urls", "urls": [], "headers": {"A": "1\r\nB: 2"}}"#, "line break"),
  ])
  func aMistakeIsNamed(_ source: String, message: String) {
    let failure = Result { try config("{\"sources\": {\"s\": \(source)}}") }.failure
    #expect(failure?.description.contains(message) == true, "\(String(describing: failure))")
  }

  @Test func withNoSourcesItIsHackerNews() throws {
    #expect(try config("{}").lists.map(\.name) == ["hn/top", "hn/new"])
  }

  @Test func theDatabaseIsTheFirstThatIsGiven() throws {
    func path(_ text: String, _ flag: String?, _ variables: [String: String]) throws -> String {
      try config(text, variables).databaseLocation(flag, environment: Environment(variables)).path
    }
    let (own, all) = (
      #"{"database": "c.db"}"#,
      ["SYNCWORKER_DATABASE": "~/e.db", "CACHE_DIRECTORY": "/s", "HOME": "/h"]
    )
    #expect(try path(own, "/f.db", all) == "/f.db")
    #expect(try path(own, nil, all) == "/h/e.db")
    #expect(try path(own, nil, ["CACHE_DIRECTORY": "/s"]) == "/etc/x/c.db")
    #expect(try path("{}", nil, ["CACHE_DIRECTORY": "/s"]) == "/s/cache.db")
    #expect(try path("{}", nil, ["HOME": "/h"]) == "/h/.cache/syncworker/cache.db")
  }

  @Test func aMissingSecretFailsOnlyItsSource() async throws {
    let rig = try await Rig()
    let feed: JSON = ["type": "feed", "url": ["env": "FEED_URL"] as JSON]
    try rig.sandbox.configure(["hn": rig.sandbox.hackerNews(), "blog": feed])
    #expect(
      try await rig.once().complaints
        == "blog: sources.blog.url: the environment variable FEED_URL is not set")
    #expect(try rig.ids()?.count == 30)
  }
}
