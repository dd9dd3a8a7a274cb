import Glibc
import SyncCore
import SyncTestSupport
import Testing

@testable import SyncServer

/// Real clients that misbehave, against a server with small limits.
struct LimitTests {
  /// Answers `/N` with that many bytes and `/stream` with a stream, on a thread of its own.
  private final class Bench: Sendable {
    let port: UInt16
    private let stop: Doorbell

    init(_ change: @escaping @Sendable (inout ServerLimits) -> Void) async throws {
      let stop = try Doorbell()
      let port = Promise<UInt16>()
      detachThread {
        var limits = ServerLimits()
        change(&limits)
        do {
          try Self.run(within: limits, until: stop) { port.resolve(.success($0)) }
        } catch {
          port.resolve(.failure(error))
        }
      }
      self.stop = stop
      self.port = try await port.value()
    }

    deinit { stop.ring() }

    func client() throws -> Client { try Client(port: port) }
    func status() throws -> Int { try client().ask("GET", "/1").status }

    private static func run(
      within limits: ServerLimits, until stop: Doorbell, didStart: (UInt16) -> Void
    ) throws {
      let loop = try EventLoop()
      let address = ListenAddress(host: "127.0.0.1", port: 0)
      let server = try HTTPServer(on: address, loop: loop, limits: limits)
      server.respond = { [unowned server] request in
        let size = Int(request.parameter("broadcast") ?? request.path.parts("/").last ?? "") ?? 1
        let bytes = [UInt8](repeating: UInt8(ascii: "x"), count: size)
        if request.parameter("broadcast") != nil {
          server.broadcast(bytes)
          return Reply(json: server.streamCount.json)
        }
        var reply = Reply(type: "text/plain", body: bytes)
        reply.isStream = request.path == "/stream"
        return reply
      }
      let stopping = try Event.readable(stop.descriptor, on: loop)
      stopping.action = loop.stop
      didStart(server.address.port)
      try withExtendedLifetime((stopping, server), loop.run)
    }
  }

  /// More than the kernel takes for a client that does not read.
  private static let large = 30_000_000

  init() { signal(SIGPIPE, SIG_IGN) }

  @Test(arguments: [
    "", "GET /1 HTTP/1.1\r\nA: ", "POST /1 HTTP/1.1\r\nContent-Length: 4000\r\n\r\n",
  ])
  func aRequestHasADeadlineThatNoDripPutsOff(start: String) async throws {
    let bench = try await Bench { $0.timeToAsk = .milliseconds(300) }
    let client = try bench.client()
    client.send(start)
    try await eventually {
      if !start.isEmpty { client.send("a") }
      return client.isClosed
    }
    #expect(throws: Failure.self) { try client.response() }
  }

  @Test func aKeptConnectionHasThatDeadlineAgainButAStreamHasNone() async throws {
    let bench = try await Bench {
      $0.timeToAsk = .seconds(1)
      $0.timeToRead = .milliseconds(500)
    }
    let stream = try bench.client()
    #expect(try stream.ask("GET", "/stream").status == 200 && stream.nextChunk() == "x")
    let kept = try bench.client()
    #expect(try kept.ask("GET", "/1").text == "x" && kept.ask("GET", "/2").text == "xx")
    try await eventually { kept.isClosed }
    #expect(try bench.client().ask("GET", "/?broadcast=3").json.int == 1)
    #expect(try stream.nextChunk() == "xxx")
  }

  @Test func aStreamThatIsNotReadIsDropped() async throws {
    let bench = try await Bench { $0.timeToRead = .milliseconds(300) }
    let stream = try bench.client()
    #expect(try stream.ask("GET", "/stream").status == 200)
    _ = try bench.client().ask("GET", "/?broadcast=\(Self.large)")
    // The further events must not put the deadline off.
    try await eventually { try bench.client().ask("GET", "/?broadcast=1").json.int == 0 }
  }

  @Test func aReplyThatIsNotReadIsCutOff() async throws {
    let bench = try await Bench { $0.timeToRead = .milliseconds(200) }
    let client = try bench.client()
    client.start("GET", "/\(Self.large)")
    // The end of the connection waits behind the unread bytes, but a write meets it.
    try await eventually { !client.send("a") }
    #expect(try bench.status() == 200)
  }

  @Test func unreadRepliesAreBoundedHoweverMuchOfThemWasRead() async throws {
    let bench = try await Bench { $0.unsentBytes = Self.large + 10 }
    let first = try bench.client()
    first.start("GET", "/\(Self.large)")
    _ = try first.response(hasBody: false)
    try first.skip(Self.large / 2)
    #expect(try bench.client().ask("GET", "/\(Self.large / 3)").body.count == Self.large / 3)
    #expect(throws: Failure.self) { try first.skip(Self.large / 2) }
  }

  @Test func clientsThatWantTheSameBytesShareThem() async throws {
    let bench = try await Bench { $0.unsentBytes = Self.large }
    let clients = try (1...3).map { _ in try bench.client() }
    for client in clients { client.start("GET", "/\(Self.large)") }
    for client in clients { #expect(try client.response().body.count == Self.large) }
    withExtendedLifetime(bench) {}
  }

  @Test func neitherIdlersNorItsOwnHalfClosingEndADownload() async throws {
    let bench = try await Bench { $0.connections = 5 }
    let client = try bench.client()
    client.send("GET /\(Self.large) HTTP/1.1\r\n\r\n")
    client.finishSending()
    _ = try client.response(hasBody: false)
    for _ in 1...20 { _ = try bench.client() }
    #expect(try bench.status() == 200)
    try client.skip(Self.large)
  }

  @Test func aStreamPromisesNoLengthEvenToHTTP10() async throws {
    let bench = try await Bench { _ in }
    let client = try bench.client()
    client.send("GET /stream HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
    #expect(try client.response().headers["content-length"] == nil && bench.status() == 200)
  }

  @Test func atTheLimitTheOldestIdleConnectionMakesRoomAndNoStreamDoes() async throws {
    let bench = try await Bench {
      $0.connections = 5
      $0.timeToAsk = .hours(1)
    }
    let stream = try bench.client()
    #expect(try stream.ask("GET", "/stream").status == 200)
    let idlers = try (1...40).map { _ in try bench.client() }
    #expect(try bench.status() == 200)
    try await eventually { idlers.count { !$0.isClosed } == 3 }
    #expect(idlers.suffix(3).allSatisfy { !$0.isClosed } && !stream.isClosed)
  }

  @Test func clientsThatLeaveInMidStreamFreeTheirPlaces() async throws {
    let bench = try await Bench { _ in }
    for _ in 1...20 { #expect(try bench.client().ask("GET", "/stream").status == 200) }
    try await eventually { try bench.client().ask("GET", "/?broadcast=1").json.int == 0 }
  }

  @Test func aRequestOverTheLimitsIsRefused() async throws {
    let bench = try await Bench { _ in }
    let long = String(repeating: "a", count: 17_000)
    #expect(try [400, 413].contains(bench.client().ask("GET", "/" + long).status))
    #expect(try [400, 413].contains(bench.client().ask("GET", "/1", headers: ["A": long]).status))
    #expect(try bench.client().ask("POST", "/1", body: long).status == 413)
    #expect(try bench.status() == 200)
  }

  @Test(arguments: [
    "GET /stream HTTP/1.1\r\n\r\n", "POST /1 HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1",
  ])
  func inputThatEvhttpWouldKeepWithoutEndIsCutOff(start: String) async throws {
    let bench = try await Bench { $0.timeToAsk = .hours(1) }
    let client = try bench.client()
    client.send(start)
    #expect(client.flood(upTo: Self.large) < Self.large)
    #expect(try bench.status() == 200)
  }

  @Test(arguments: [
    ("HEAD", "Content-Length: 19"), ("HEAD", "Content-Length: 0\r\ncontent-length: 19"),
    ("HEAD", "Transfer-Encoding: chunked"), ("TRACE", "Content-Length: 19"),
  ])
  func aBodyThatIsNotReadIsNotTakenForARequest(method: String, header: String) async throws {
    let bench = try await Bench { _ in }
    defer { withExtendedLifetime(bench) {} }
    let client = try bench.client()
    client.send("\(method) /5 HTTP/1.1\r\n\(header)\r\n\r\nGET /2 HTTP/1.1\r\n\r\n")
    #expect(try client.response(hasBody: method != "HEAD").status == 400)
    #expect(throws: (any Error).self) { try client.response() }
  }

  @Test func headHasTheLengthButNoBodyAndPipelinedRequestsKeepTheirOrder() async throws {
    let bench = try await Bench { _ in }
    defer { withExtendedLifetime(bench) {} }
    let client = try bench.client()
    client.send("HEAD /5 HTTP/1.1\r\n\r\nHEAD /stream HTTP/1.1\r\n\r\nGET /2 HTTP/1.1\r\n\r\n")
    #expect(try client.response(hasBody: false).headers["content-length"] == "5")
    #expect(try client.response(hasBody: false).status == 200)
    #expect(try client.response().text == "xx")
  }
}
