import SyncCore

// libcurl parses headers for its caller only from 7.83 on.
extension Response {
  private typealias Bytes = Slice<UnsafeBufferPointer<UInt8>>

  /// Reads a status line's reason, and the header lines. Folded lines are joined.
  package init(status: Int, head: [UInt8]) {
    self.init(status: status)
    // Slices of a buffer cost much less than those of an array.
    head.withUnsafeBufferPointer { head in
      var rest = head[...]
      reason = Self.reason(in: Self.takeLine(from: &rest))
      var fields: [Headers.Field] = []
      fields.reserveCapacity(head.count { $0 == "\n" })
      while !rest.isEmpty {
        Self.read(Self.takeLine(from: &rest), into: &fields)
      }
      headers = Headers(sanitized: fields)
    }
  }

  /// The code in the status line that `head` starts with, or zero.
  static func status(in head: [UInt8]) -> Int {
    let afterVersion = head.drop { !$0.isBlank }.drop(while: \.isBlank)
    let digits = afterVersion.prefix(3).prefix(while: \.isDigit)
    return Int(String(utf8: digits)) ?? 0
  }

  private static func takeLine(from rest: inout Bytes) -> Bytes {
    let line = rest.prefix { $0 != "\n" }
    rest = rest.dropFirst(line.count + 1)
    return line
  }

  private static func reason(in statusLine: Bytes) -> String {
    let afterVersion = statusLine.drop { $0 != " " }
    let afterCode = afterVersion.drop { $0.isDigit || $0.isBlank }
    return String(wire: afterCode.prefix { $0 >= UInt8(ascii: " ") })
  }

  private static func read(_ line: Bytes, into fields: inout [Headers.Field]) {
    let isFolded = line.first?.isBlank == true
    if isFolded, let previous = fields.popLast() {
      fields.append(Headers.Field(previous.name, "\(previous.value) \(trimmedText(line))"))
    } else if let colon = line.firstIndex(of: UInt8(ascii: ":")) {
      let name = trimmedText(line[..<colon])
      let value = trimmedText(line[colon...].dropFirst())
      fields.append(Headers.Field(name, value))
    }
  }

  private static func trimmedText(_ bytes: Bytes) -> String {
    guard let first = bytes.firstIndex(where: { !$0.isBlank }),
      let last = bytes.lastIndex(where: { !$0.isBlank })
    else { return "" }
    return Headers.Field.sanitizedText(UnsafeBufferPointer(rebasing: bytes[first...last]))
  }
}
