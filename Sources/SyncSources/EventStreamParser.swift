import SyncCore

package struct ServerEvent: Sendable, Equatable {
  package let name: String
  package let data: [UInt8]
}

/// Cuts a `text/event-stream` into events, wherever its chunks happen to end.
package struct EventStreamParser: Sendable {
  package static let eventLimit = 1_000_000
  private static let byteOrderMark = "\u{FEFF}"

  private var line: [UInt8] = []
  private var name = ""
  /// The event's data lines so far, each with a line feed.
  private var data: [UInt8] = []
  private var followsCarriageReturn = false

  package init() {}

  package mutating func feed(_ bytes: [UInt8]) throws -> [ServerEvent] {
    var events: [ServerEvent] = []
    for byte in bytes {
      let completesCRLF = byte == "\n" && followsCarriageReturn
      followsCarriageReturn = byte == "\r"
      if completesCRLF { continue }

      let endsLine = byte == "\n" || byte == "\r"
      if !endsLine {
        line.append(byte)
      } else if !line.isEmpty {
        endField()
      } else if let event = endEvent() {
        events.append(event)
      }
      try checkSize()
    }
    return events
  }

  private mutating func endField() {
    defer { line.removeAll(keepingCapacity: true) }
    let field = line.prefix { $0 != ":" }
    var value = line.dropFirst(field.count + 1)
    if value.first == UInt8(ascii: " ") { value.removeFirst() }
    let fieldName = String(utf8: field)
    switch fieldName.after(prefix: Self.byteOrderMark) ?? fieldName {
    case "event":
      name = String(utf8: value)
    case "data":
      data += value
      data.append(UInt8(ascii: "\n"))
    default:
      break
    }
  }

  /// Nil for an event without data.
  private mutating func endEvent() -> ServerEvent? {
    defer {
      name = ""
      data = []
    }
    guard !data.isEmpty else { return nil }
    return ServerEvent(name: name.nonEmpty ?? "message", data: data.dropLast())
  }

  private func checkSize() throws {
    guard line.count + data.count > Self.eventLimit else { return }
    throw Failure.invalidData("an event is over the limit of \(ByteCount.brief(Self.eventLimit))")
  }
}
