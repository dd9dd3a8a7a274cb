import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncTestSupport
import Testing

struct KeptConnectionTests {
  let sandbox: Sandbox
  let transport = Transport(userAgent: "test", environment: Environment([:]))

  init() throws { sandbox = try Sandbox() }

  private func status(_ path: String) async throws -> Int {
    try await transport.send(try SyncHTTP.Request(sandbox.origin.url + path)).status
  }

  @Test(arguments: [
    Reply.hangUp, .raw("HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n"),
  ])
  func aServerThatEndsEachKeptConnectionFailsNoRequest(goodbye: Reply) async throws {
    sandbox.origin.route("/a") { $0.isOnKeptConnection ? goodbye : Reply("hi") }
    for _ in 1...30 { #expect(try await status("/a") == 200) }
  }

  @Test func manyConnectionsThatHaveDiedTogetherFailNoRequest() async throws {
    let meeting = Meeting(of: 20)
    sandbox.origin.route("/together") { _ in Reply("", status: meeting.attend() ? 200 : 500) }
    let statuses = try await Array(1...20).concurrentMap(width: 20) { _ in
      try await status("/together")
    }
    try #require(Set(statuses) == [200])

    sandbox.origin.route("/a") { $0.isOnKeptConnection ? .hangUp : Reply("hi") }
    #expect(try await status("/a") == 200)
  }

  @Test func connectionsThatAreDeadWithoutAWordFailNoRequest() async throws {
    let meeting = Meeting(of: 4)
    sandbox.origin.route("/together") { _ in Reply("", status: meeting.attend() ? 200 : 500) }
    var request = try SyncHTTP.Request(sandbox.origin.url + "/together")
    request.timeout = .seconds(6)
    _ = try await Array(repeating: request, count: 4).concurrentMap(width: 4, transport.send)
    for kept in sandbox.origin.takeRequests() { try #require(kept.dropAllPackets()) }

    sandbox.origin.serve("/together", "hi")
    #expect(try await transport.send(request).status == 200)
  }

  @Test func aFailureOnANewPlainConnectionIsFinal() async throws {
    sandbox.origin.route("/a", reply: .hangUp)
    await #expect(throws: Failure.self) { try await status("/a") }
    sandbox.origin.route(
      "/a", reply: .raw("HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n"))
    #expect(try await status("/a") == 408)
    #expect(sandbox.origin.requests().count == 2)
  }

  @Test func aResponseThatIsCutOffIsNotAskedForAgain() async throws {
    sandbox.origin.serve("/a", "hi")
    #expect(try await status("/a") == 200)
    sandbox.origin.route("/a", reply: .raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhi"))
    await #expect(throws: Failure.self) { try await status("/a") }
    #expect(sandbox.origin.requests().count == 2)
  }
}
