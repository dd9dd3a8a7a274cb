import FoundationEssentials
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// `oauth2`: when a token is asked for, and where it goes.
struct LoginTests {
  let rig: Rig
  let authority: Authority
  var origin: Origin { rig.origin }
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig()
    authority = Authority(in: rig.sandbox)
  }

  private var manyURLs: JSON {
    [
      "url": JSON.null,
      "urls": JSON.object((1...40).map { .init("n\($0)", "\(origin.url)/a\($0)".json) }),
    ]
  }

  @Test func oneTokenServesAllListsAndRunsUntilShortlyBeforeItEnds() async throws {
    try sandbox.configure(["a": authority.source(keys: manyURLs), "b": authority.source()])
    try await rig.once()
    rig.advance(.minutes(58))
    try await rig.once()
    #expect(authority.issued == 1)
    rig.advance(.seconds(90))
    try await rig.once()
    #expect(authority.issued == 2 && !rig.statuses().contains(401))
  }

  @Test(
    arguments: [
      ([:], "Basic YXBwOm1hZGUtdXAlMjBzZWNyZXQ=", "grant_type=client_credentials"),
      (
        ["client_auth": "body", "scope": ["a:b", "c"]], nil,
        "grant_type=client_credentials&scope=a%3Ab%20c&client_id=app&client_secret=made-up%20secret"
      ),
      (
        ["client_secret": JSON.null, "refresh_token": "made-up-refresh-0"], nil,
        "grant_type=refresh_token&refresh_token=made-up-refresh-0&client_id=app"
      ),
    ] as [(JSON, String?, String)])
  func theRequestIsAFormWithNoneOfTheSourcesHeaders(grant: JSON, login: String?, form: String)
    async throws
  {
    try sandbox.configure(["a": authority.source(grant, keys: ["headers": ["X-Key": "k"] as JSON])])
    try await rig.once()
    let request = try #require(origin.requests("/token").first)
    #expect(request.headers["authorization"] == login && request.body == form)
    #expect(request.headers["x-key"] == nil)
  }

  @Test func aRotatedTokenOutlastsEveryEditButANewOne() async throws {
    let first: JSON = ["refresh_token": "made-up-refresh-0"]
    for (name, edit) in [
      ("a", [:]), ("b", [:]), ("b", ["scope": "more"]), ("b", ["client_secret": "other"]),
      ("b", ["token_url": origin.url + "/token?moved"]),
    ] as [(String, JSON)] {
      try sandbox.configure([name: authority.source(first.merging(edit))])
      #expect(try await rig.once().complaints == "")
      authority.revokeAccess()
    }
    authority.state.withLock { $0.refreshToken = "made-up-anew" }
    try sandbox.configure(["b": authority.source(["refresh_token": "made-up-anew"])])
    try await rig.once()
    #expect(try rig.ids("b") == ["6"])
  }

  @Test func aRotatedTokenCountsEvenInAUselessReplyOrAnUnfinishedSave() async throws {
    try sandbox.configure(["a": authority.userSource])
    origin.interceptor.withLock { [authority] in
      $0 = { _ in
        authority.state.withLock { $0.refreshToken = "made-up-next" }
        return Reply(#"{"access_token": "a\r\nb", "refresh_token": "made-up-next"}"#)
      }
    }
    #expect(try await rig.once().complaints.contains("no usable access_token"))
    origin.interceptor.withLock { $0 = nil }

    let folder = sandbox.folder + "/.local/state/syncworker/"
    let file = try #require(
      FileManager.default.contentsOfDirectory(atPath: folder).first { $0.hasSuffix(".json") })
    try FileManager.default.moveItem(atPath: folder + file, toPath: folder + file + ".new")
    #expect(try await rig.once().complaints == "")
  }

  @Test func noTokenIsSpentIfTheNextCouldNotBeSaved() async throws {
    try sandbox.configure(["a": authority.userSource])
    let report = try await rig.once(environment: ["STATE_DIRECTORY": "/proc/self"])
    #expect(report.complaints.contains("oauth2: cannot") && origin.requests().isEmpty)
  }

  @Test func aRefusedGrantIsAskedOnceForAllListsAndShowsNoSecret() async throws {
    try sandbox.configure(["a": authority.userSource.merging(manyURLs)])
    try await rig.once()
    authority.state.withLock { $0.refreshToken = nil }
    authority.revokeAccess()
    origin.takeRequests()
    let complaints = try await rig.once().complaints
    #expect(complaints.contains("invalid_grant") && !complaints.contains("made-up"))
    #expect(try origin.requests("/token").count == 1 && rig.ids("a/n1") == ["n1:1"])
    #expect(try await !sandbox.stores("made-up"))
  }

  @Test func neitherAnOddRefusalNorAnEscapedEchoShowsAToken() async throws {
    try sandbox.configure(["a": authority.source()])
    let tokens = #"{"access_token": "made-up+base64=="}"#
    origin.route("/token", reply: Reply(tokens, status: 500))
    #expect(try await rig.once().complaints == "a: oauth2: HTTP 500")
    origin.route("/token", reply: Reply(tokens))
    origin.serve(
      "/a", #"[{"id": 1, "a": "made-up+base64\u003d\u003d", "b": "made-up\u002Bbase64=="}]"#)
    try await rig.once()
    #expect(try rig.ids("a") == ["1"])
    #expect(try await !sandbox.stores("made-up"))
  }

  @Test func anAPIThatRefusesEveryTokenDoesNotCostOneForEachList() async throws {
    try sandbox.configure(["a": authority.source(keys: manyURLs.merging(["connections": 1]))])
    origin.route("/a*") { Reply("not \($0.headers["authorization"] ?? "")", status: 401) }
    #expect(try await rig.once().complaints.contains("401: not Bearer REDACTED"))
    #expect(authority.issued < 5)
  }

  @Test func anAPIThatRefusesEveryTokenFailsNoOtherOfItsGrant() async throws {
    origin.route("/refusing", reply: Reply("", status: 401))
    try sandbox.configure([
      "a": authority.source(keys: ["url": origin.url + "/refusing"]),
      "b": authority.source(keys: manyURLs.merging(["connections": 1])),
    ])
    #expect(try await rig.once().complaints == "a: HTTP 401")
    #expect(try rig.ids("b/latest")?.count == 40 && authority.issued == 2)
  }

  @Test func aTokenThatTheAPIRepeatsIsNotStoredAndGoesToNoOtherOrigin() async throws {
    let other = try Origin()
    defer { other.close() }
    other.serve("/x", #"[{"id": 3}]"#)
    origin.route("/a*") { request in
      let token = request.headers["authorization"]?.words.last ?? ""
      let isFirst = request.path == "/a"
      let link = (isFirst ? "/a2" : other.url + "/x") + "?n=1&access_token=\(token)"
      return Reply(
        #"[{"id": \#(isFirst ? 1 : 2), "title": "\#(token)"}]"#,
        headers: ["Link": "<\(link)>; rel=next", "ETag": token])
    }
    try sandbox.configure(["a": authority.source(keys: ["pages": 3])])
    try await rig.once()
    #expect(try rig.ids("a") == ["1", "2", "3"])
    #expect((origin.requests("/a2") + other.requests()).map(\.query) == [["n": "1"], ["n": "1"]])
    #expect(other.requests().first?.headers["authorization"] == nil)
    #expect(try await !sandbox.stores("made-up"))
  }
}
