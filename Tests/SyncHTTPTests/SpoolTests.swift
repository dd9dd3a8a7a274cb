import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncTestSupport
import Testing

struct SpoolTests {
  let sandbox: Sandbox
  let transport = Transport(userAgent: "test", environment: Environment([:]))
  let body = Array((0..<60_000).map(String.init).joined().utf8)

  init() throws {
    sandbox = try Sandbox()
    sandbox.origin.route("/a", reply: Reply(bytes: body))
  }

  private var folder: String { sandbox.folder + "/spool" }

  private func receive(into spool: Spool) async throws -> Arrival {
    let url = try #require(WebURL(sandbox.origin.url + "/a"))
    var request = Request(url: url, timeout: .seconds(30), bodyLimit: 1_000_000)
    request.spool = spool
    return try await transport.receive(request)
  }

  @Test func bodiesBeyondItsMemoryComeBackWholeAndLeaveNoFile() async throws {
    let spool = Spool(folder: folder, memoryLimit: body.count * 3 / 2)
    let arrivals = try await Array(1...4).concurrentMap(width: 4) { _ in
      try await receive(into: spool)
    }
    #expect(try FileManager.default.contentsOfDirectory(atPath: folder) == [])
    #expect(try arrivals.map { try $0.response().body == body } == [true, true, true, true])
  }

  @Test func itOverflowsOnlyWhileBothMemoryAndFilesAreTaken() async throws {
    let spool = Spool(folder: folder, memoryLimit: body.count * 3 / 2)
    spool.limitFiles(to: body.count * 3 / 2)
    for _ in 1...2 {
      let held = [try await receive(into: spool), try await receive(into: spool)]
      await #expect(throws: Spool.Overflow.self) { try await receive(into: spool) }
      #expect(
        try held.map { try $0.response(bodyLimit: 3).body } == [[48, 49, 50], [48, 49, 50]])
    }
  }
}
