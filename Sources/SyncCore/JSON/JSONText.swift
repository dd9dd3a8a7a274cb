extension JSON {
  /// Compact JSON. Control characters are escaped, those above ASCII too, so it is safe to print.
  package var text: String { String(utf8: bytes) }

  package var bytes: [UInt8] {
    var bytes: [UInt8] = []
    bytes.reserveCapacity(128)
    write(to: &bytes)
    return bytes
  }

  private func write(to bytes: inout [UInt8]) {
    switch self {
    case .null: bytes += "null".utf8
    case .bool(let value): bytes += (value ? "true" : "false").utf8
    case .number(let text): bytes += text.utf8
    case .string(let text): Self.write(text, to: &bytes)
    case .array(let elements):
      bytes.append(UInt8(ascii: "["))
      for (index, element) in elements.enumerated() {
        if index > 0 { bytes.append(UInt8(ascii: ",")) }
        element.write(to: &bytes)
      }
      bytes.append(UInt8(ascii: "]"))
    case .object(let members):
      bytes.append(UInt8(ascii: "{"))
      for (index, member) in members.enumerated() {
        if index > 0 { bytes.append(UInt8(ascii: ",")) }
        Self.write(member.key, to: &bytes)
        bytes.append(UInt8(ascii: ":"))
        member.value.write(to: &bytes)
      }
      bytes.append(UInt8(ascii: "}"))
    }
  }

  private static func write(_ text: String, to bytes: inout [UInt8]) {
    bytes.append(UInt8(ascii: "\""))
    defer { bytes.append(UInt8(ascii: "\"")) }
    guard
      text.containsByte(where: { $0 < 32 || $0 == "\"" || $0 == "\\" || $0 == 127 || $0 == 0xC2 })
    else {
      bytes += text.utf8
      return
    }
    for byte in text.utf8 {
      switch byte {
      case "\"", "\\": bytes += [UInt8(ascii: "\\"), byte]
      case "\n": bytes += "\\n".utf8
      case 0x80..<0xA0 where bytes.last == 0xC2:
        bytes.removeLast()
        fallthrough
      case 0..<32, 127: bytes += ((byte < 16 ? "\\u000" : "\\u00") + String(byte, radix: 16)).utf8
      default: bytes.append(byte)
      }
    }
  }
}
