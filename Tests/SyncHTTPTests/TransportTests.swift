import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncTestSupport
import Testing

struct TransportTests {
  let sandbox: Sandbox
  let transport = Transport(userAgent: "test", environment: Environment([:]))

  init() throws { sandbox = try Sandbox() }

  private func send(_ reply: Reply, _ adjust: (inout SyncHTTP.Request) -> Void = { _ in }) async throws -> Response {
    sandbox.origin.route("/a", reply: reply)
    var request = SyncHTTP.Request(
      url: try #require(WebURL(sandbox.origin.url + "/a")), timeout: .seconds(30), bodyLimit: 100_000)
    adjust(&request)
    return try await transport.send(request)
  }

  private func failure(_ reply: Reply, _ adjust: (inout SyncHTTP.Request) -> Void = { _ in }) async -> String {
    await Result { try await send(reply, adjust) }.failure?.description ?? "no failure"
  }

  private func gzip(zeros count: Int) async throws -> [UInt8] {
    try await sandbox.run("sh", "-c", "head -c \(count) /dev/zero | gzip > zeros.gz")
    return try File.read(userFile: sandbox.folder + "/zeros.gz")
  }

  @Test func reusesItsConnection() async throws {
    for _ in 1...3 { #expect(try await send(Reply("hi")).body == Array("hi".utf8)) }
    #expect(Set(sandbox.origin.requests().map(\.socket)).count == 1)
  }

  @Test func aReusedHandleAsksForExactlyEachURL() async throws {
    let other = try Origin()
    defer { other.close() }
    let visits = [
      (sandbox.origin, "/a"), (sandbox.origin, "/b/c"), (other, "/b/c"), (other, "/%2F"), (other, "/d?e=1"),
      (other, "/"), (sandbox.origin, "/f"),
    ]
    for (origin, path) in visits {
      _ = try await transport.send(
        SyncHTTP.Request(url: try #require(WebURL(origin.url + path)), timeout: .seconds(30), bodyLimit: 99))
      #expect(origin.takeRequests().map { $0.path + ($0.query["e"].map { "?e=" + $0 } ?? "") } == [path])
    }
  }

  @Test func decompressesWithinTheLimitAndNoticesACut() async throws {
    let (small, headers) = (try await gzip(zeros: 50_000), ["Content-Encoding": "gzip"])
    #expect(try await send(Reply(bytes: small, headers: headers)).body.count == 50_000)
    #expect(await failure(Reply(bytes: small.dropLast(20), headers: headers)).contains("cut off"))
    #expect(await failure(Reply(bytes: try await gzip(zeros: 20_000_000), headers: headers)).contains("max_body"))
  }

  @Test(arguments: [0, 20]) func noticesACutInAChunkedBody(cut: Int) async throws {
    let body = Array(try await gzip(zeros: 50_000).dropLast(cut))
    let chunks = [body.prefix(body.count - 2), body.suffix(2), []].flatMap {
      "\(String($0.count, radix: 16))\r\n".utf8 + $0 + [13, 10]
    }
    var reply = Reply { $0.send(bytes: chunks) }
    reply.headers = ["Content-Encoding": "gzip", "Transfer-Encoding": "chunked"]
    #expect(await failure(reply).contains(cut == 0 ? "no failure" : "cut off"))
  }

  @Test func readsFoldedAndOddHeaderLines() {
    let response = Response(
      status: 304, head: Array("HTTP/2 304 Not Modified\r\nA :  b\r\n\tc \r\nnothing\r\nETag: 1\r2\r\nE:".utf8))
    #expect([response.reason, response.headers.lines] == ["Not Modified", "A:b c\nETag:1 2\nE:"])
  }

  @Test(arguments: [
    ("HTTP/1.1 200 OK\r\nServer: x\r\n", nil), ("HTTP/1.1  500 No\r\n\r\n", 500),
    ("HTTP/1.1 103 Hints\r\nLink: x\r\n\r\nHTTP/1.1 200 OK\r\n\r\n", 200),
  ])
  func onlyAWholeFinalHeadCounts(_ text: String, status: Int?) async {
    let response = try? await send(.raw(text))
    #expect(response?.status == status && response?.headers["Link"] == nil)
  }

  @Test func passesAnUnknownCodingThrough() async throws {
    #expect(try await send(Reply("raw", headers: ["Content-Encoding": "novel"])).body == Array("raw".utf8))
  }

  @Test func aDripTimesOutAndAResetFails() async {
    let drip = Reply { peer in while peer.send("x"), !peer.waitForHangUp(milliseconds: 20) {} }
    #expect(await failure(drip) { $0.timeout = .milliseconds(300) }.contains("timed out"))
    #expect(await failure(.hangUp).contains("connection failed"))
  }

  @Test func aSilentStreamIsEnded() async {
    let message = await failure(.stall) { ($0.timeout, $0.stream) = (.milliseconds(200), { _ in true }) }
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
    #expect(await failure(Reply("hi")) { $0.mayReachPrivateAddress = false }.contains("private address"))
    _ = try await send(Reply("hi"))
    #expect(await failure(Reply("hi")) { $0.mayReachPrivateAddress = false }.contains("private address"))
    #expect(sandbox.origin.requests().count == 1)
  }
}
