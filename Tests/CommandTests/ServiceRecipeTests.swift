import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// The recipes for other services, against made-up replies of their documented shapes. The test's
/// origin is their proxy, so the names of the hosts stay as they are written.
struct ServiceRecipeTests {
  private static let authorization = "Bearer made-up-token"

  let sandbox: Sandbox
  var origin: Origin { sandbox.origin }

  init() throws { sandbox = try Sandbox() }

  /// Runs a worker from cron on the recipe's config, and returns what its line of shell prints.
  private func follow(_ heading: String) async throws -> String {
    let recipe = try Docs.recipe(heading)
    let config = try #require(Docs.blocks("jsonc", in: recipe).first)
    try sandbox.write(config.replacing("https://", with: "http://"), to: "config.json")
    let environment = ["http_proxy": origin.url, "GITHUB_AUTHORIZATION": Self.authorization]
    let run = try await sandbox.run("syncworker", "once", "--due", environment: environment)
    let complaints = run.errors.parts("\n").filter { !$0.contains("has a credential, so") }
    #expect(run.code == 0 && complaints == [""], "\(run)")
    return try await sandbox.run("sh", "-c", #require(Docs.blocks("sh", in: recipe).first)).output
  }

  private func rows() throws -> [String] {
    try sandbox.sql(
      """
      SELECT json_array(id, coalesce(title, text), url, author, published_at, score, comment_count)
      FROM entries ORDER BY id
      """)
  }

  @Test func gitHubsReleases() async throws {
    for (repository, name, day) in [("swiftlang/swift", "Swift 9", 1), ("curl/curl", nil, 2)] {
      let release: JSON = [
        "url": "https://api.example/1", "html_url": "https://example.com/\(day)", "id": 1,
        "author": ["login": "ann"] as JSON, "tag_name": "v\(day)", "name": name,
        "published_at": "2020-01-0\(day)T00:00:00Z", "body": "Notes",
      ]
      origin.serve("http://api.github.com/repos/\(repository)/releases", [release].json.text)
    }
    #expect(try await follow("GitHub releases").contains("1. v2\n   releases/curl · "))
    #expect(
      try rows() == [
        #"["curl:1","v2","https://example.com/2",null,1577923200,null,null]"#,
        #"["swift:1","Swift 9","https://example.com/1",null,1577836800,null,null]"#,
      ])
    #expect(origin.requests().allSatisfy { $0.headers["authorization"] == Self.authorization })
  }

  @Test func gitHubsGraphQL() async throws {
    origin.route("http://api.github.com/graphql") { request in
      let isFirst = JSON(text: request.body)?["variables"]["after"] != .string("Y3Vyc29y")
      let node: JSON = [
        "id": "PR_1", "title": "Mend it", "url": "https://example.com/1",
        "createdAt": "2020-01-01T00:00:00Z", "comments": ["totalCount": 2] as JSON,
      ]
      let pulls: JSON = [
        "nodes": isFirst ? [node] : [],
        "pageInfo": ["endCursor": isFirst ? "Y3Vyc29y" : "bGFzdA", "hasNextPage": isFirst] as JSON,
      ]
      return Reply(#"{"data": {"viewer": {"pullRequests": \#(pulls.text)}}}"#)
    }
    #expect(try await follow("A GitHub GraphQL").contains("1. Mend it"))
    #expect(try rows() == [#"["PR_1","Mend it","https://example.com/1",null,1577836800,null,2]"#])
    #expect(origin.requests().map(\.method) == ["POST", "POST"])
  }

  @Test func mastodon() async throws {
    let url = "http://mastodon.social/api/v1/timelines/tag/sqlite"
    origin.route(url) { request in
      let id = request.query["max_id"] == nil ? "2" : "1"
      let status: JSON = [
        "id": id, "created_at": "2020-01-01T00:00:00.000Z", "uri": "https://example.com/\(id)",
        "url": JSON.null, "replies_count": 1, "favourites_count": 3, "content": "<p>Toot \(id)</p>",
        "account": ["acct": "ann@example.com"] as JSON,
      ]
      let link = #"<\#(url)?max_id=\#(id)>; rel="next", <\#(url)?min_id=\#(id)>; rel="prev""#
      return Reply([status].json.text, headers: ["Link": link])
    }
    #expect(try await follow("Mastodon").contains("2. Toot 1"))
    #expect(
      try rows().last == #"["2","Toot 2","https://example.com/2","ann@example.com",1577836800,3,1]"#
    )
  }

  @Test func lobsters() async throws {
    let story: JSON = [
      "short_id": "abc123", "created_at": "2019-12-31T18:00:00.000-06:00", "title": "Ask: why?",
      "url": "", "score": 7, "comment_count": 2, "submitter_user": "ann",
      "comments_url": "https://example.com/s/abc123", "description": "<p>I wonder.</p>",
    ]
    origin.serve("http://lobste.rs/hottest.json", [story].json.text)
    #expect(try await follow("Lobsters").contains("1. Ask: why?"))
    #expect(
      try rows() == [#"["abc123","Ask: why?","https://example.com/s/abc123","ann",1577836800,7,2]"#]
    )
    #expect(try sandbox.sql("SELECT text FROM entries") == ["I wonder."])
  }

  @Test func theWeather() async throws {
    origin.serve(
      "http://api.open-meteo.com/v1/forecast",
      """
      {"latitude": 52.52, "current_units": {"temperature_2m": "°C"},
       "current": {"time": "2020-01-01T00:00", "interval": 900, "temperature_2m": 3.5, "wind_speed_10m": 12.1}}
      """)
    let title = "Berlin: 3.5 °C, wind 12.1 km/h"
    #expect(try await follow("The weather") == title + "\n")
    #expect(try rows() == [#"["item","\#(title)",null,null,1577836800,null,null]"#])
    #expect(
      try sandbox.sql("SELECT json_extract(details, '$.temperature_2m') FROM entries") == ["3.5"])
  }
}
