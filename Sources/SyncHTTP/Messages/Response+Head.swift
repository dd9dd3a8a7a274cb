import SyncCore

// libcurl parses headers for its caller only from 7.83 on.
extension Response {
  /// Reads a status line's reason, and the header lines. Folded lines are joined.
  package init(status: Int, head: [UInt8]) {
    let lines = head.split(separator: UInt8(ascii: "\n"))
    let reason = lines.first.map(Self.reason(in:)) ?? ""
    let fields = Self.fields(in: lines.dropFirst())
    self.init(status: status, reason: reason, headers: Headers(fields))
  }

  /// The code in the status line that `head` starts with, or zero.
  static func status(in head: [UInt8]) -> Int {
    let afterVersion = head.drop { !$0.isBlank }.drop(while: \.isBlank)
    let digits = afterVersion.prefix(3).prefix(while: \.isDigit)
    return Int(String(utf8: digits)) ?? 0
  }

  private static func reason(in statusLine: ArraySlice<UInt8>) -> String {
    let afterVersion = statusLine.drop { $0 != " " }
    let afterCode = afterVersion.drop { $0.isDigit || $0.isBlank }
    return String(wire: afterCode.prefix { $0 >= UInt8(ascii: " ") })
  }

  private static func fields(in lines: ArraySlice<ArraySlice<UInt8>>) -> [Headers.Field] {
    var fields: [Headers.Field] = []
    fields.reserveCapacity(lines.count)
    for line in lines {
      let isFolded = line.first?.isBlank == true
      if isFolded, let previous = fields.popLast() {
        fields.append(Headers.Field(previous.name, "\(previous.value) \(trimmedText(line))"))
      } else if let colon = line.firstIndex(of: UInt8(ascii: ":")) {
        let name = trimmedText(line[..<colon])
        let value = trimmedText(line[(colon + 1)...])
        fields.append(Headers.Field(name, value))
      }
    }
    return fields
  }

  private static func trimmedText(_ bytes: ArraySlice<UInt8>) -> String {
    guard let first = bytes.firstIndex(where: { !$0.isBlank }),
      let last = bytes.lastIndex(where: { !$0.isBlank })
    else { return "" }
    return String(wire: bytes[first...last])
  }
}
