import SyncCore
import SyncHTTP

/// A stream of server-sent events that announces changes.
package struct LiveStream: Sendable {
  package enum Update: Sendable, Equatable {
    /// The list's full order is now this.
    case order(list: String, ids: [String])
    /// These entries may have changed.
    case changed(ids: [String])
  }

  package let url: WebURL
  /// Reads an event. `state` starts as null on each connection. Throwing ends the connection.
  package let interpret: @Sendable (ServerEvent, _ state: inout JSON) throws -> Update?
}
