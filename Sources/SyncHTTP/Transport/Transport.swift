import SyncCore

/// Sends requests through one libcurl multi loop, which reuses connections and runs on a thread of its own.
package final class Transport: Sendable {
  private static let attemptLimit = 4

  private let settings: EasyHandle.Settings
  private let longestHandshakeWait: Duration
  /// Started by the first request, since most runs from cron make none.
  private let loop = Locked<MultiLoop?>(nil)

  package init(
    userAgent: String, environment: Environment, longestHandshakeWait: Duration = .seconds(1)
  ) {
    self.longestHandshakeWait = longestHandshakeWait
    settings = EasyHandle.Settings(userAgent: userAgent, environment: environment)
  }

  deinit { loop.current?.stop() }

  /// Returns the response, whatever its status. Cancelling the task ends the transfer.
  package func send(_ request: Request) async throws -> Response {
    var request = request
    if !request.mayReachPrivateAddress, settings.mayUseProxy {
      // The socket would lead to the proxy, so only the name can be checked.
      if try await addresses(for: request).contains(where: \.isPrivate) {
        throw Transfer.privateAddress
      }
      request.mayReachPrivateAddress = true
    }
    var attempt = Attempt(decoder: request.headers["Accept-Encoding"] == nil ? .zlib : .caller)
    var attemptsLeft = Self.attemptLimit
    while true {
      do {
        return try await perform(Transfer(request, attempt))
      } catch let retry as Attempt.Retry {
        attemptsLeft -= 1
        guard attemptsLeft > 0 else { throw retry.failure }
        attempt = retry.next
      }
    }
  }

  private func perform(_ transfer: Transfer) async throws -> Response {
    let loop = self.loop.withLock { loop in
      let running =
        loop ?? MultiLoop(settings: settings, longestHandshakeWait: longestHandshakeWait)
      loop = running
      return running
    }
    loop.submit(transfer)
    do {
      try await transfer.promise.value()
      return try transfer.response()
    } catch is CancellationError {
      loop.wake()
      throw CancellationError()
    }
  }

  /// The system's resolver cannot be interrupted, so a lookup that outlasts the timeout is left behind on its thread.
  private func addresses(for request: Request) async throws -> [IPAddress] {
    let promise = Promise<[IPAddress]>()
    let alarm = Alarm(after: request.timeout) {
      promise.resolve(.failure(Transfer.timeout(of: request, .unreachable)))
    }
    defer { withExtendedLifetime(alarm) {} }
    detachThread { promise.resolve(.success(IPAddress.resolve(request.url.host))) }
    return try await promise.value()
  }
}
