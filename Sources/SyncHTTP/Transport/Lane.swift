import SyncCore

/// Requests that share a limit on how many are in flight. The rest wait inside the transport's loop, which starts the
/// next one the moment that a connection is free.
package final class Lane: @unchecked Sendable {
  let limit: Int
  // Only the loop's thread touches these.
  var inFlight = 0
  var waiting: ArraySlice<Transfer> = []

  package init(limit: Int) { self.limit = limit }
}

/// Shared by the requests to one host. Once one is answered 429, those that have not left yet get that answer too.
package final class Brake: Sendable {
  let response = Locked<Response?>(nil)

  package init() {}
}
