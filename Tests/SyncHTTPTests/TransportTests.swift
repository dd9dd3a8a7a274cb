import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncTestSupport
import Testing

struct TransportTests {
  let sandbox: Sandbox
  let transport = Transport(userAgent: "test", environment: Environment([:]))

  init() throws { sandbox = try Sandbox() }

  private func send(_ reply: Reply, _ adjust: (inout SyncHTTP.Request) -> Void = { _ in })
    async throws -> Response
  {
    sandbox.origin.route("/a", reply: reply)
    var request = try SyncHTTP.Request(sandbox.origin.url + "/a")
    adjust(&request)
    return try await transport.send(request)
  }

  private func failure(_ reply: Reply, _ adjust: (inout SyncHTTP.Request) -> Void = { _ in }) async
    -> String
  {
    await Result { try await send(reply, adjust) }.failure?.description ?? "no failure"
  }

  @Test func reusesItsConnection() async throws {
    for _ in 1...3 { #expect(try await send(Reply("hi")).body == Array("hi".utf8)) }
    #expect(Set(sandbox.origin.requests().map(\.socket)).count == 1)
  }

  @Test func asksForExactlyEachURL() async throws {
    let other = try Origin()
    defer { other.close() }
    let visits = [
      (sandbox.origin, "/a"), (sandbox.origin, "/b/c"), (other, "/b/c"), (other, "/%2F"),
      (other, "/d?e=1"),
      (other, "/"), (other, "/d?e=a%2Fb,c"), (sandbox.origin, "/f"),
    ]
    for (origin, path) in visits {
      _ = try await transport.send(try SyncHTTP.Request(origin.url + path))
      #expect(
        origin.takeRequests().map { $0.path + ($0.query["e"].map { "?e=" + $0 } ?? "") } == [path])
    }
  }

  @Test func nothingOfOneRequestGoesWithTheNext() async throws {
    var first = try SyncHTTP.Request(
      sandbox.origin.url.replacing("//", with: "//ann:made-up@") + "/a")
    first.headers = Headers(lines: "X-Api-Key:made-up\nAccept-Encoding:br")
    _ = try await transport.send(first)
    _ = try await send(Reply("hi"))
    let sent = sandbox.origin.requests().map(\.headers)
    #expect(sent.map { $0["authorization"] != nil } == [true, false])
    #expect(sent.map { $0["x-api-key"] } == ["made-up", nil])
    #expect(sent.map { $0["accept-encoding"] } == ["br", "gzip"])
  }

  @Test(arguments: [1, 30]) func refusesHeadersOverTheLimit(lines: Int) async {
    let line = "X-Long: " + String(repeating: "x", count: 150_000 / lines) + "\r\n"
    let head = "HTTP/1.1 200 OK\r\n" + String(repeating: line, count: lines) + "\r\n"
    #expect(await failure(.raw(head)).contains("over the limit of 100 KB"))
  }

  @Test func readsFoldedAndOddHeaderLines() {
    let response = Response(
      status: 304,
      head: Array("HTTP/2 304 Not Modified\r\nA :  b\r\n\tc \r\nnothing\r\nETag: 1\r2\r\nE:".utf8))
    #expect([response.reason, response.headers.lines] == ["Not Modified", "A:b c\nETag:1 2\nE:"])
  }

  @Test(arguments: [
    ("HTTP/1.1 200 OK\r\nServer: x\r\n", nil), ("HTTP/1.1 500\r\n\r\n", 500),
    ("HTTP/1.1 103 Hints\r\nLink: x\r\n\r\nHTTP/1.1 200 OK\r\n\r\n", 200),
  ])
  func onlyAWholeFinalHeadCounts(_ text: String, status: Int?) async {
    let response = try? await send(.raw(text))
    #expect(response?.status == status && response?.headers["Link"] == nil)
  }

  /// libcurl 7 takes this line, and 8 refuses it.
  @Test func aSloppyStatusLineIsReadRightlyOrNotAtAll() async {
    #expect([500, nil].contains(try? await send(.raw("HTTP/1.1  500 No\r\n\r\n")).status))
  }

  @Test func aDripTimesOutAndAResetFails() async {
    let drip = Reply { peer in while peer.send("x"), !peer.waitForHangUp(milliseconds: 20) {} }
    #expect(await failure(drip) { $0.timeout = .milliseconds(300) }.contains("timed out"))
    #expect(await failure(.hangUp).contains("connection failed"))
  }

  @Test func aSilentStreamIsEnded() async {
    let message = await failure(.stall) {
      ($0.timeout, $0.stream) = (.milliseconds(200), { _ in true })
    }
    #expect(message.contains("timed out"))
  }

  @Test func cancellingClosesTheConnection() async throws {
    let closed = Promise<Void>()
    let reply = Reply { peer in
      peer.waitForHangUp()
      closed.resolve(.success(()))
    }
    let task = Task { try await send(reply) }
    try await eventually { !sandbox.origin.requests().isEmpty }
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
    try await closed.value()
  }

  @Test func refusesAPrivateAddressOnANewAndOnAReusedConnection() async throws {
    #expect(
      await failure(Reply("hi")) { $0.mayReachPrivateAddress = false }.contains("private address"))
    _ = try await send(Reply("hi"))
    #expect(
      await failure(Reply("hi")) { $0.mayReachPrivateAddress = false }.contains("private address"))
    #expect(sandbox.origin.requests().count == 1)
  }
}
