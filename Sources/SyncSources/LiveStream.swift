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

package struct ServerEvent: Sendable, Equatable {
  package let name: String
  package let data: [UInt8]
}

/// Cuts a `text/event-stream` into events, wherever its chunks happen to end.
package struct EventStreamParser: Sendable {
  package static let eventLimit = 1_000_000

  private var line: [UInt8] = []
  private var name = ""
  private var data: [UInt8] = []
  private var followsCarriageReturn = false

  package init() {}

  package mutating func feed(_ bytes: [UInt8]) throws -> [ServerEvent] {
    var events: [ServerEvent] = []
    for byte in bytes {
      defer { followsCarriageReturn = byte == "\r" }
      if byte == "\n", followsCarriageReturn { continue }
      if byte == "\n" || byte == "\r" {
        if let event = endLine() { events.append(event) }
      } else {
        line.append(byte)
      }
      guard line.count + data.count <= Self.eventLimit else {
        throw Failure.invalidData(
          "an event is over the limit of \(ByteCount.brief(Self.eventLimit))")
      }
    }
    return events
  }

  private mutating func endLine() -> ServerEvent? {
    defer { line.removeAll(keepingCapacity: true) }
    if line.isEmpty {
      defer { (name, data) = ("", []) }
      return data.isEmpty
        ? nil : ServerEvent(name: name.nonEmpty ?? "message", data: data.dropLast())
    }
    let field = line.prefix { $0 != ":" }
    var value = line.dropFirst(field.count + 1)
    if value.first == UInt8(ascii: " ") { value.removeFirst() }
    switch String(utf8: field) {
    case "event", "\u{FEFF}event": name = String(utf8: value)
    case "data", "\u{FEFF}data": data += value + [10]
    default: break
    }
    return nil
  }
}
