import SyncCore
import Synchronization

/// Sends requests through one libcurl multi loop, which reuses connections and runs on a thread of
/// its own.
package final class Transport: Sendable {
  /// Its callers have to keep to the number of requests.
  package let descriptors = DescriptorPlan.ofProcess
  private let settings: EasyHandle.Settings
  private let longestHandshakeWait: Duration
  /// Started by the first request, since most runs from cron make none.
  private let loop = Mutex<MultiLoop?>(nil)

  package init(
    userAgent: String, environment: Environment, longestHandshakeWait: Duration = .seconds(1)
  ) {
    self.longestHandshakeWait = longestHandshakeWait
    settings = EasyHandle.Settings(userAgent: userAgent, environment: environment)
  }

  deinit { loop.withLock { $0?.stop() } }

  /// For a program that is sure to make a request: libcurl then starts up beside its other work.
  package static func prepare() {
    detachThread { _ = MultiLoop.libraryIsReady }
  }

  /// Returns the response, whatever its status. Cancelling the task ends the transfer.
  package func send(_ request: Request) async throws -> Response {
    try await receive(request).response()
  }

  /// Like `send`, but leaves the body where it is.
  package func receive(_ request: Request) async throws -> Arrival {
    guard request.url.requestText != nil else {
      throw Failure(.refused, "\(request.url.host.shortened(to: 100).quoted) is no valid host name")
    }
    var proxyAddresses: [IPAddress]?
    if !request.mayReachPrivateAddress, !settings.proxies.isEmpty {
      // The socket may lead to a proxy, and then only the name can be checked.
      let targets = try await addresses(of: [request.url.hostName], for: request)
      let isLocal = request.url.isWithin(domain: "localhost")
      if isLocal || targets.contains(where: \.isPrivate) { throw Failure.privateAddress }
      let proxyHosts = settings.proxies.hosts(onPort: request.url.port)
      proxyAddresses = try await addresses(of: proxyHosts, for: request)
    }
    do {
      return try await perform(Transfer(request, .first, proxyAddresses: proxyAddresses))
    } catch is Attempt.Retry {
      return try await perform(Transfer(request, .second, proxyAddresses: proxyAddresses))
    }
  }

  private func perform(_ transfer: Transfer) async throws -> Arrival {
    let loop = runningLoop()
    loop.submit(transfer)
    do {
      try await transfer.promise.value()
      return Arrival(transfer: transfer)
    } catch is CancellationError {
      loop.noteCancellation()
      throw CancellationError()
    }
  }

  private func runningLoop() -> MultiLoop {
    loop.withLock { loop in
      if let loop { return loop }
      let started = MultiLoop(
        settings: settings, longestHandshakeWait: longestHandshakeWait,
        keptConnections: descriptors.keptConnections)
      loop = started
      return started
    }
  }

  /// The system's resolver cannot be interrupted, so a lookup that outlasts the timeout is left
  /// behind on its thread.
  private func addresses(of hosts: [String], for request: Request) async throws -> [IPAddress] {
    guard !hosts.isEmpty else { return [] }
    let promise = Promise<[IPAddress]>()
    let alarm = Alarm(after: request.timeout) {
      promise.resolve(.failure(Transfer.timeout(of: request, .unreachable)))
    }
    defer { withExtendedLifetime(alarm) {} }
    detachThread { promise.resolve(.success(hosts.flatMap(IPAddress.resolve))) }
    return try await promise.value()
  }
}
