import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// JSON sources with a `body`.
struct PostTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func configure(_ keys: JSON = [:]) throws {
    let body: JSON = ["body": ["q": 1] as JSON]
    try sandbox.configure(["a": sandbox.api("a", body.merging(keys))])
  }

  @Test func aPostIsNotConditionalAndEachBodyHasItsOwnResponse() async throws {
    rig.origin.route("/a") { request in
      let headers = ["ETag": "\"same\"", "Cache-Control": "max-age=3600"]
      return Reply(#"[{"id": \#(request.body.json.text)}]"#, headers: headers)
    }
    try configure()
    try await rig.once()
    try await rig.once()
    try configure(["body": ["q": 2] as JSON])
    try await rig.cron()
    #expect(try rig.ids("a") == [#"{"q":2}"#])
    let sent = rig.origin.requests().map {
      [$0.method, $0.headers["content-type"], $0.headers["if-none-match"]]
    }
    #expect(sent == Array(repeating: ["POST", "application/json", nil], count: 3))
  }

  @Test func aSecretInTheBodyIsSentAndNeverStored() async throws {
    rig.origin.route("/a") { Reply(#"{"items": [{"id": 1}], "echo": \#($0.body)}"#) }
    let body = JSON(text: #"{"auth": [{"env": "TOKEN"}, ""], "env": "plain"}"#)
    try configure([
      "body": body, "items": "/items", "next_cursor": "/echo", "cursor_param": "/after",
    ])
    #expect(
      try await rig.once().complaints.contains("body.auth[0]: the environment variable TOKEN"))
    let environment = ["TOKEN": "body-secret"]
    #expect(try await rig.once(environment: environment).complaints == "")
    #expect(
      rig.origin.takeRequests().map(\.body) == [#"{"auth":["body-secret",""],"env":"plain"}"#])
    rig.origin.route("/a") { Reply($0.body, status: 400) }
    #expect(try await rig.once(environment: environment).complaints.contains(#"["REDACTED","#))
    #expect(try await !sandbox.stores("body-secret"))
  }

  @Test(
    arguments: [(301, "GET"), (302, "GET"), (303, "GET"), (307, "POST"), (308, "POST")],
    [true, false])
  func aRedirectKeepsThePostToItsOrigin(redirect: (status: Int, method: String), staysHome: Bool)
    async throws
  {
    let target = staysHome ? rig.origin : try Origin()
    defer { if !staysHome { target.close() } }
    target.serve("/b", #"[{"id": 1}]"#)
    rig.origin.route(
      "/a", reply: Reply("", status: redirect.status, headers: ["Location": target.url + "/b"]))
    try configure(["headers": ["Content-Type": "application/graphql+json"] as JSON])
    let complaints = try await rig.once().complaints
    let arrived = target.requests("/b").map { [$0.method, $0.body, $0.headers["content-type"]] }
    if redirect.method == "GET" {
      #expect(arrived == [["GET", "", nil]])
    } else if staysHome {
      #expect(arrived == [["POST", #"{"q":1}"#, "application/graphql+json"]])
    } else {
      #expect(arrived == [] && complaints.contains("refused to POST"))
    }
  }

  @Test func aNextPageElsewhereGetsNoBody() async throws {
    let other = try Origin()
    defer { other.close() }
    rig.origin.serve("/a", #"[{"id": 1}]"#, headers: ["Link": "<\(other.url)/b>; rel=next"])
    try configure(["pages": 2])
    #expect(try await rig.once().complaints.contains("refused to POST"))
    #expect(other.requests().isEmpty)
  }

  @Test func errorsBesideDataFailAPostAndAGet() async throws {
    rig.origin.serve(
      "/a", #"{"data": [{"id": 1}], "errors": [{"message": "Too\u001b[1m\ncostly"}, 2]}"#)
    try configure(["items": "/data"])
    #expect(try await rig.once().complaints == "a: the API reports an error: Too[1m costly")
    try configure(["items": "/data", "body": JSON.null])
    #expect(try await rig.once().complaints.hasSuffix("costly"))
    #expect(rig.origin.requests().map(\.method) == ["POST", "GET"])

    rig.origin.serve("/a", #"{"jobs": [{"id": 1}], "errors": ["of another job"]}"#)
    try configure(["items": "/jobs", "body": JSON.null])
    #expect(try await rig.once().complaints == "")
  }
}
