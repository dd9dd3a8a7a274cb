import SyncCache
import SyncCore
import SyncEngine
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// What a JSON source makes of a reply, and what it says when it cannot.
struct MappingTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws { rig = try await Rig() }

  private func configure(_ keys: String) throws {
    try sandbox.configure(["a": sandbox.api("a", try #require(JSON(text: keys)))])
  }

  @Test func severalURLsShareAMappingButNoID() async throws {
    for name in ["x", "y"] {
      rig.origin.route("/" + name) { request in
        let id = (request.query["after"] ?? "") + "1"
        return Reply(#"[{"id": "\#(id)", "name": " ", "tag": "\#(name)"}]"#)
      }
    }
    let keys: JSON = [
      "type": "json", "urls": ["own/x": rig.origin.url + "/x", "y": rig.origin.url + "/y"] as JSON,
      "fields": ["title": ["/name", "/tag"]] as JSON, "next_after": "after", "pages": 2,
    ]
    try sandbox.configure(["a": keys])
    try await rig.once()
    #expect(try rig.ids("a/own/x") == ["own/x:1", "own/x:11"])
    #expect(try rig.titles("a/latest")?.sorted() == ["x", "x", "y", "y"])
  }

  @Test func aCursorMayComeInAHeaderWhichA304NeedNotRepeat() async throws {
    rig.origin.route("/a") { request in
      let isFirst = request.query["at"] == nil
      var reply = Reply(#"[{"id": "\#(request.query["at"] ?? "top")"}]"#).conditional(on: request)
      if reply.status == 200 { reply.headers["X-Next"] = isFirst ? "b&c" : "" }
      return reply
    }
    // What is saved now says that there is no Link.
    try configure("{}")
    try await rig.once()
    for pages in [3, 4] {
      try configure(#"{"next_cursor_header": "x-next", "cursor_param": "at", "pages": \#(pages)}"#)
      rig.statuses()
      try await rig.once()
      #expect(try rig.ids("a") == ["top", "b%26c"])
    }
    #expect(rig.statuses() == [304, 304])
  }

  @Test func aSingleObjectNeedsNoIDAndAFractionIsRounded() async throws {
    rig.origin.serve(
      "/a", #"{"now": {"score": 4.5, "sky": "Fog"}}"#, headers: ["Link": "<b>; rel=next"])
    try configure(#"{"item": "/now", "fields": {"title": "/sky"}}"#)
    try await rig.once()
    let entry = try #require(try rig.entries("a")?.first)
    #expect([entry.id, entry.title, entry.details] == ["item", "Fog", #"{"score":4.5}"#])
    #expect(try entry.score == 5 && rig.summary("a")?.hasMore == false)
  }

  @Test(arguments: [
    (
      #"{}"#, #"{"tags": ["x"], "d": {"posts": [{"id": 1}]}}"#,
      #"set "items" to "/d/posts" or "/tags""#
    ),
    (#"{"items": "/"}"#, #"{"a": 1}"#, #"the key a; for a single object, set "item" to """#),
    (#"{"items": "/d/x"}"#, #"{"d": {"y": 1, "z": 2}}"#, #""/d" is an object with the keys y, z"#),
    (#"{"items": "/d"}"#, #"{"error": {"message": "No key"}}"#, "it says: No key"),
    (#"{"item": "/curent"}"#, #"{"current": {}}"#, #"did you mean "/current"?"#),
    (#"{"item": ""}"#, "[{}]", #"an array of 1; for an array, use "items""#),
    (#"{}"#, #"[{"short_id": "x", "n": 1}]"#, #"keys short_id, n; did you mean "/short_id"?"#),
    (#"{}"#, "[1]", #"set "id" to """#),
    (#"{}"#, "Bad key", "it says: Bad key"),
    (#"{"next_cursor": "/0", "cursor_param": "c"}"#, #"[{"id": 1}]"#, "not a cursor"),
  ])
  func anErrorSaysWhatIsThere(keys: String, body: String, message: String) async throws {
    rig.origin.serve("/a", body)
    try configure(keys)
    let complaints = try await rig.once().complaints
    #expect(complaints.contains(message), "\(complaints)")
  }

  @Test(
    arguments: [
      (#""/titel""#, #""/titel" matches nothing in any item; did you mean "/title"?"#),
      (#""/login""#, #"did you mean "/user/login"?"#),
      (#""/user/picture""#, #""/user" is an object with the key login"#),
      (#""/user""#, #"point at one value in it, as in "/user/login""#),
      (#""/""#, #""/" is the whole item"#),
      (#"["/titel", "/id"]"#, #"did you mean "/title"?"#),
      (#"["/headline", "/title"]"#, nil),
      (#""/rare""#, nil),
    ] as [(String, String?)])
  func aPointerThatMatchesNothingIsAWarning(pointer: String, warning: String?) async throws {
    rig.origin.serve(
      "/a", #"[{"id": 1, "title": "a", "user": {"login": "b"}}, {"id": 2, "rare": null}]"#)
    try configure(#"{"fields": {"title": \#(pointer)}}"#)
    #expect(try await rig.cron().complaints == "")
    // Cron hears of it once.
    rig.origin.serve("/a", #"[{"id": 3}]"#)
    try await rig.cron(after: .hours(1))
    #expect(
      rig.warnings.map { $0.contains(warning ?? "") } == (warning == nil ? [] : [true]),
      "\(rig.warnings)")
  }

  @Test(arguments: [
    #"{"message": "PADDING header\u002dsecret-0451"}"#, "PADDING header-\u{7}secret-0451",
    "<html><p>PADDING header&#45;secret-0451", #"{"sent": "PADDING YW5uOnBhc3Mtd29yZA=="}"#,
  ])
  func anExcerptHoldsNoPartOfASecret(body: String) async throws {
    let padded = body.replacing("PADDING", with: String(repeating: "x", count: 180))
    rig.origin.route("/a", reply: Reply(padded + String(repeating: " ", count: 999), status: 400))
    let url = rig.origin.url.replacing("//", with: "//ann:pass-word@") + "/a"
    try configure(#"{"url": "\#(url)", "headers": {"X-Key": "header-secret-0451"}}"#)
    let complaints = try await rig.once().complaints
    #expect(
      complaints.hasPrefix("a: HTTP 400: ") && complaints.contains("x REDACTED"), "\(complaints)")
  }

  @Test(arguments: [
    (#"{"item": "", "items": ""}"#, #"either "items" or "item""#),
    (#"{"item": "", "pages": 2}"#, "has no pages"),
    (#"{"next": "/a", "page_param": "p"}"#, #"either "next" or "page_param""#),
    (#"{"next_cursor": "/a"}"#, "give both"),
    (#"{"cursor_param": "a"}"#, "give both"),
    (#"{"page_param": "/p"}"#, #"a pointer needs a "body""#),
    (#"{"page_param": "/p/q", "body": {"p": 1}}"#, #"no place in "body""#),
    (#"{"body": {"file": "query.json"}}"#, "one string in the body"),
    (#"{"body": "{}"}"#, "the object itself"),
    (#"{"items": "$.data[0].list[*]"}"#, #"did you mean "/data/0/list"?"#),
    (#"{"fields": {"title": []}}"#, "at least one"),
    (#"{"urls": {"a": "http://a.example"}}"#, #"either "url" or "urls""#),
    (#"{"url": null, "urls": ["http://a.example"]}"#, "names with their URLs"),
    (#"{"url": null, "urls": {"latest": "http://a.example"}}"#, "is taken"),
    (#"{"url": null, "urls": {"a:b": "http://a.example"}}"#, "no colon"),
  ])
  func aMistakeInTheConfigIsNamed(keys: String, message: String) throws {
    try configure(keys)
    let failure = Result { try rig.config() }.failure
    #expect(failure?.description.contains(message) == true, "\(failure as Any)")
  }

  @Test func aMisspeltUserOfHackerNewsIsAWarning() async throws {
    rig.origin.serve("/v0/user/ann.json", #"{"id": "ann"}"#)
    rig.origin.serve("/v0/user/Bob.json", "null")
    try sandbox.configure(["hn": sandbox.hackerNews(["users": ["ann", "Bob"]])])
    #expect(try await rig.once().complaints == "")
    #expect(rig.warnings.map { $0.hasPrefix(#"hn/users: the user "Bob" is not known"#) } == [true])
  }
}
