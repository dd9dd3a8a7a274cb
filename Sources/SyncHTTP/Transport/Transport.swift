import CSyncCurl
import Dispatch
import SyncCore

/// Sends requests through one libcurl multi loop, which reuses connections and runs on a thread of its own.
package final class Transport: Sendable {
  private let settings: EasyHandle.Settings
  /// Started by the first request, since most runs from cron make none.
  private let loop = Locked<MultiLoop?>(nil)

  package init(userAgent: String, environment: Environment) {
    settings = EasyHandle.Settings(userAgent: userAgent, environment: environment)
  }

  deinit { loop.current?.stop() }

  /// Returns the response, whatever its status. Cancelling the task ends the transfer.
  package func send(_ request: Request) async throws -> Response {
    var request = request
    if !request.mayReachPrivateAddress, settings.mayUseProxy {
      // The socket would lead to the proxy, so only the name can be checked.
      if try await resolve(request.url.host).contains(where: \.isPrivate) { throw Transfer.privateAddress }
      request.mayReachPrivateAddress = true
    }
    // A caller that names its own codings wants the bytes as they are.
    let decodes = request.headers["Accept-Encoding"] == nil
    do {
      return try await perform(Transfer(request, decodes: decodes))
    } catch is Transfer.UnknownCoding {
      return try await perform(Transfer(request, decodes: false))
    }
  }

  private func perform(_ transfer: Transfer) async throws -> Response {
    let loop = self.loop.withLock { loop in
      let running = loop ?? MultiLoop(settings: settings)
      loop = running
      return running
    }
    loop.submit(transfer)
    do {
      try await transfer.promise.value()
      return transfer.response
    } catch is CancellationError {
      loop.wake()
      throw CancellationError()
    }
  }

  private func resolve(_ host: String) async throws -> [IPAddress] {
    let promise = Promise<[IPAddress]>()
    DispatchQueue(label: "syncworker.resolve").async { promise.resolve(.success(IPAddress.resolve(host))) }
    return try await promise.value()
  }
}
