import SyncCore
import SyncHTTP
import SyncTestSupport
import Testing

/// The sandbox's origin knows no TLS, and never answers a handshake.
struct StalledHandshakeTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func send(through transport: Transport, timeout: Duration) throws -> Task<Failure?, Never>
  {
    var request = try Request(sandbox.origin.url.replacing("http:", with: "https:"))
    request.timeout = timeout
    return Task.immediate { [request] in await Result { try await transport.send(request) }.failure
    }
  }

  private func stall(_ transport: Transport) async throws -> Task<Failure?, Never> {
    let first = try send(through: transport, timeout: .hours(1))
    try await eventually { sandbox.origin.connectionCount == 1 }
    return first
  }

  @Test func theOthersWaitOnlySoLong() async throws {
    let transport = Transport(userAgent: "test", environment: Environment([:]))
    let first = try await stall(transport)
    defer { first.cancel() }
    let second = try send(through: transport, timeout: .hours(1))
    defer { second.cancel() }
    try await eventually { sandbox.origin.connectionCount == 2 }
  }

  @Test func theOthersGoOnWhenTheFirstEndsUnlessTheyAreCancelled() async throws {
    let transport = Transport(
      userAgent: "test", environment: Environment([:]), longestHandshakeWait: .hours(1))
    let first = try await stall(transport)
    let second = try send(through: transport, timeout: .hours(1))
    // Requests reach the loop in order, so the second is held once one that was sent after it has
    // its answer.
    _ = try await transport.send(try Request(sandbox.origin.url + "/later"))
    second.cancel()
    #expect(await second.value?.kind == .cancelled)
    let third = try send(through: transport, timeout: .milliseconds(100))
    first.cancel()
    #expect(await third.value?.description.contains("timed out") == true)
  }
}
