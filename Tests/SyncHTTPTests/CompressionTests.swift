import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncTestSupport
import Synchronization
import Testing

struct CompressionTests {
  enum Framing: CaseIterable {
    case length
    case chunks
    case endOfConnection
  }

  let sandbox: Sandbox
  let transport = Transport(userAgent: "test", environment: Environment([:]))
  let content = Array(String(repeating: "A line of text.\n", count: 1000).utf8)

  init() throws { sandbox = try Sandbox() }

  private func reply(_ body: [UInt8], coding: String = "gzip", framing: Framing = .length) -> Reply
  {
    var reply: Reply
    switch framing {
    case .length:
      reply = Reply(bytes: body)
    case .endOfConnection:
      reply = Reply { $0.send(bytes: body) }
    case .chunks:
      var random = SeededGenerator(seed: body.count)
      let chunks = (random.split(body, atMost: 8192) + [[]]).flatMap {
        "\(String($0.count, radix: 16))\r\n".utf8 + $0 + "\r\n".utf8
      }
      reply = Reply { $0.send(bytes: chunks) }
      reply.headers["Transfer-Encoding"] = "chunked"
    }
    reply.headers["Content-Encoding"] = coding
    return reply
  }

  private func send(_ reply: Reply, _ adjust: (inout SyncHTTP.Request) -> Void = { _ in })
    async throws -> Response
  {
    sandbox.origin.route("/a", reply: reply)
    var request = try SyncHTTP.Request(sandbox.origin.url + "/a")
    adjust(&request)
    return try await transport.send(request)
  }

  private func failure(_ reply: Reply) async -> String {
    await Result { try await send(reply) }.failure?.description ?? "no failure"
  }

  @Test(arguments: Framing.allCases) func aLargeBodyIsTakenWholeAndRefusedCut(framing: Framing)
    async throws
  {
    var random = SeededGenerator(seed: 1)
    let content = random.letters(400_000)
    let wire = try await sandbox.gzip(content)
    let response = try await send(reply(wire, framing: framing)) { $0.bodyLimit = content.count }
    #expect(response.body == content)
    #expect(response.headers["Content-Encoding"] == nil)
    #expect(response.headers["Content-Length"] == "400000")
    #expect(await failure(reply(Array(wire.prefix(30_000)), framing: framing)).contains("cut off"))
  }

  @Test(arguments: ["gzip", "GZIP", "x-gzip", "gzip, aws-chunked", "identity,gzip", "utf-8, gzip"])
  func takesTwoMembersAndANewline(coding: String) async throws {
    let wire =
      try await sandbox.gzip(content.prefix(99)) + sandbox.gzip(content.dropFirst(99)) + "\n".utf8
    #expect(try await send(reply(wire, coding: coding)).body == content)
    #expect(sandbox.origin.requests().map { $0.headers["accept-encoding"] } == ["gzip"])
  }

  @Test(arguments: [15, -15]) func takesDeflateWithAndWithoutItsHeader(windowBits: Int) async throws
  {
    let script = """
      import sys, zlib
      z = zlib.compressobj(wbits=\(windowBits))
      sys.stdout.buffer.write(z.compress(sys.stdin.buffer.read()) + z.flush())
      """
    let wire = try await sandbox.filter(content, through: "python3 -c '\(script)'")
    #expect(try await send(reply(wire, coding: "deflate")).body == content)
    #expect(await failure(reply(wire.dropLast(5), coding: "deflate")).contains("cut off"))
  }

  @Test func anEmptyBodyMustBeDeclaredEmpty() async throws {
    #expect(try await send(reply([])).body.isEmpty)
    #expect(await failure(reply([], framing: .endOfConnection)).contains("cut off"))
    #expect(
      try await send(Reply("", status: 304, headers: ["Content-Encoding": "gzip"])).status == 304)
  }

  @Test func plainTextThatIsLabelledGzipIsRefused() async {
    #expect(await failure(reply(content)).contains("compression is broken"))
  }

  @Test func aBombStopsAtTheLimit() async throws {
    let bomb = try await sandbox.filter([], through: "(head -c 20000000 /dev/zero | gzip)")
    #expect(await failure(reply(bomb)).contains("max_body"))
  }

  @Test func endlessMembersThatHoldNothingStopAtTheLimit() async throws {
    let members = Array(repeatElement(try await sandbox.gzip([]), count: 100).joined())
    var endless = Reply { peer in while peer.send(bytes: members) {} }
    endless.headers["Content-Encoding"] = "gzip"
    #expect(await failure(endless).contains("max_body"))
  }

  @Test func aStreamIsInflatedAsItArrives() async throws {
    let wire = try await sandbox.gzip(content)
    let received = Mutex([UInt8]())
    var open = Reply { peer in if peer.send(bytes: wire.dropLast(8)) { peer.waitForHangUp() } }
    open.headers["Content-Encoding"] = "gzip"
    await #expect(throws: Failure.self) {
      try await send(open) { request in
        request.stream = { [content] piece in
          received.withLock { $0 += piece }
          return received.current.count < content.count
        }
      }
    }
    #expect(received.current == content)
  }

  @Test func passesAnUnknownCodingThrough() async throws {
    let response = try await send(reply(content, coding: "novel"))
    #expect(response.body == content)
    #expect(response.headers["Content-Encoding"] == "novel")
  }

  @Test func aCallerThatNamesItsOwnCodingsGetsTheBytes() async throws {
    let wire = try await sandbox.gzip(content)
    #expect(try await send(reply(wire)) { $0.headers["Accept-Encoding"] = "gzip, br" }.body == wire)
  }

  @Test(
    arguments: [
      ("br", "brotli"), ("zstd", "zstd"), ("gzip, gzip", "(gzip | gzip)"),
      ("zstd, br", "(zstd | brotli)"),
    ], Framing.allCases)
  func anyCompressionIsTakenWholeAndRefusedCut(
    way: (coding: String, command: String), framing: Framing
  )
    async throws
  {
    var random = SeededGenerator(seed: 1)
    // Zeros fill the output from a few bytes.
    let content = random.letters(32768) + repeatElement(0, count: 65536)
    let wire = try await sandbox.filter(content, through: way.command)
    let response = try await send(reply(wire, coding: way.coding, framing: framing))
    #expect(response.body == content && response.headers["Content-Encoding"] == nil)
    #expect(sandbox.origin.requests().count == 1)
    for length in [1, random.int(2...wire.count - 2), wire.count - 1] {
      let cut = reply(Array(wire.prefix(length)), coding: way.coding, framing: framing)
      #expect(await failure(cut).contains("cut off"), "\(length)")
    }
  }

  @Test func aCutWithinAWholeOuterLayerIsNoticed() async throws {
    let inner = try await sandbox.filter(content, through: "zstd").dropLast(3)
    #expect(
      await failure(reply(try await sandbox.gzip(inner), coding: "zstd, gzip")).contains("cut off"))
    #expect(await failure(reply(content, coding: "br,br,br,br,br")).contains("more than 4 times"))
  }

  @Test(arguments: [("br", "brotli -q 1"), ("zstd", "zstd")])
  func aBombInAnyCompressionStopsAtTheLimit(coding: String, command: String) async throws {
    let bomb = try await sandbox.filter([], through: "(head -c 20000000 /dev/zero | \(command))")
    #expect(await failure(reply(bomb, coding: coding)).contains("max_body"))
    let start = try await send(reply(bomb, coding: coding)) { request in
      request.bodyLimit = 1000
      request.takesStartOfBody = true
    }
    #expect(start.body.count == 1000)
  }

  @Test func anErrorPageInAnotherCompressionIsDecodedToo() async throws {
    var page = reply(try await sandbox.gzip(sandbox.gzip(content)), coding: "gzip, gzip")
    page.status = 404
    #expect(try await send(page).body == content)
  }

  /// Newer versions of libcurl refuse it, since nobody has asked for it.
  @Test func aCompressedTransferIsNeverPassedOnAsItIs() async throws {
    var compressed = reply(try await sandbox.gzip(content), framing: .chunks)
    compressed.headers = ["Transfer-Encoding": "gzip, chunked"]
    #expect([content, nil].contains(try? await send(compressed).body))
  }

  @Test(arguments: ["br", "zstd", "gzip"]) func aBrokenBodyHidesNoRefusal(coding: String)
    async throws
  {
    let refusal = Reply("Slow down", status: 429, headers: ["Content-Encoding": coding])
    #expect(try await send(refusal).status == 429)
  }
}
