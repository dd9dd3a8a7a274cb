import Synchronization

/// Requests that share a limit on how many are in flight. The rest wait inside the transport's
/// loop, which starts the next one the moment that a connection is free.
package final class Lane: @unchecked Sendable {
  private let limit: Int
  // Only the loop's thread touches these.
  var inFlight = 0
  private var arriving: [Transfer] = []
  /// In reverse order.
  private var leaving: [Transfer] = []

  package init(limit: Int) { self.limit = limit }

  func add(_ transfer: Transfer) { arriving.append(transfer) }

  /// The transfer that has waited longest, if there is room for it.
  func next() -> Transfer? {
    guard inFlight < limit else { return nil }
    if leaving.isEmpty {
      swap(&arriving, &leaving)
      leaving.reverse()
    }
    return leaving.popLast()
  }
}

/// Shared by the requests to one host. Once one is answered 429, those that have not left yet
/// get that answer too.
package final class Brake: Sendable {
  let response = Mutex<Response?>(nil)

  package init() {}

  /// The body is left out: what it says, such as a spent quota, may hold for one key alone.
  func engage(with response: Response) {
    self.response.withLock {
      $0 = Response(status: response.status, reason: response.reason, headers: response.headers)
    }
  }
}
