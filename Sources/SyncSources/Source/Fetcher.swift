import SyncCore

/// A source's way to the outside. The engine supplies it, and sees to validators, redirects,
/// pauses, quota and secrets.
package protocol Fetcher: Sendable {
  /// The most requests to one host at a time.
  var connections: Int { get }

  /// Fetches and decodes. The response and its validators are saved only if it decodes.
  func load<Value>(_ resource: Resource<Value>) async throws -> Value

  /// Brings a saved body up to date, for readers to look up under `url`.
  func keepBody(of fetch: Fetch, as url: String) async throws -> KeptBody
}

/// What is known of a saved body without reading it.
package struct KeptBody: Sendable {
  package let size: Int
  package let checksum: Int

  package init(size: Int, checksum: Int) {
    self.size = size
    self.checksum = checksum
  }
}

extension Fetcher {
  /// Runs `body` for many inputs at once. One that fails does not stop the others, unless the
  /// cache is at fault.
  package func each<Input: Sendable, Output: Sendable>(
    _ inputs: [Input], hosts: Int = 1, _ body: @escaping @Sendable (Input) async throws -> Output
  ) async throws -> [Result<Output, any Error>] {
    try await inputs.concurrentMap(width: width(forHosts: hosts)) { input in
      let result = await Result { try await body(input) }
      if let failure = result.failure, failure.kind == .cache || failure.kind == .cancelled {
        throw failure
      }
      return result
    }
  }

  /// More are started than may be in flight, so that each connection has its next request at hand.
  /// Several hosts take more yet, or those that wait for a slow one would keep the others idle.
  private func width(forHosts hosts: Int) -> Int {
    let limit = 256
    let perConnection = hosts == 1 ? 2 : 8 * min(hosts, limit)
    return min(connections * perConnection, limit)
  }
}
