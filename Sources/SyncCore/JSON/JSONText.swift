extension JSON {
  /// Compact JSON. Control characters are escaped, those above ASCII too, so it is safe to print.
  package var text: String { String(utf8: bytes) }

  package var bytes: [UInt8] {
    var writer = JSONWriter()
    writer.write(self)
    return writer.bytes
  }

  /// Those of an array whose elements are made one at a time. Together they would take many times the
  /// memory of their text.
  package static func bytes(ofArray elements: some Sequence<JSON>) -> [UInt8] {
    var writer = JSONWriter()
    writer.write(array: elements)
    return writer.bytes
  }

  /// Those of this object, with such an array as one more member.
  package func bytes(adding key: String, asArrayOf elements: some Sequence<JSON>) -> [UInt8] {
    var writer = JSONWriter()
    writer.write(ascii: "{")
    for member in members ?? [] {
      writer.write(key: member.key)
      writer.write(member.value)
      writer.write(ascii: ",")
    }
    writer.write(key: key)
    writer.write(array: elements)
    writer.write(ascii: "}")
    return writer.bytes
  }
}

struct JSONWriter {
  private static let usualSize = 128

  private(set) var bytes: [UInt8] = []

  init() {
    bytes.reserveCapacity(Self.usualSize)
  }

  mutating func write(_ json: JSON) {
    switch json {
    case .null: bytes += "null".utf8
    case .bool(let value): bytes += value.description.utf8
    case .number(let text): bytes += text.utf8
    case .string(let text): write(string: text)
    case .array(let elements): write(array: elements)
    case .object(let members): write(object: members)
    }
  }

  fileprivate mutating func write(array elements: some Sequence<JSON>) {
    write(ascii: "[")
    for (index, element) in elements.enumerated() {
      if index > 0 { write(ascii: ",") }
      write(element)
    }
    write(ascii: "]")
  }

  private mutating func write(object members: [JSON.Member]) {
    write(ascii: "{")
    for (index, member) in members.enumerated() {
      if index > 0 { write(ascii: ",") }
      write(key: member.key)
      write(member.value)
    }
    write(ascii: "}")
  }

  mutating func write(key: String) {
    write(string: key)
    write(ascii: ":")
  }

  mutating func write(string text: String) {
    write(ascii: "\"")
    if text.containsByte(where: Self.mayNeedEscape) {
      write(escaping: text)
    } else {
      bytes += text.utf8
    }
    write(ascii: "\"")
  }

  mutating func takeBack(from start: Int) { bytes.removeSubrange(start...) }

  /// For text that needs no escapes.
  mutating func write(verbatim text: some Collection<UInt8>) { bytes += text }

  private static func mayNeedEscape(_ byte: UInt8) -> Bool {
    byte.isASCIIControl || byte == .latin1Lead || byte == "\"" || byte == "\\"
  }

  private mutating func write(escaping text: String) {
    for byte in text.utf8 {
      if byte == "\"" || byte == "\\" {
        write(ascii: "\\")
        bytes.append(byte)
      } else if byte == "\n" {
        bytes += "\\n".utf8
      } else if byte.isASCIIControl {
        write(control: byte)
      } else if completesLatin1Control(byte) {
        bytes.removeLast()
        write(control: byte)
      } else {
        bytes.append(byte)
      }
    }
  }

  private func completesLatin1Control(_ byte: UInt8) -> Bool {
    Unicode.Scalar(byte).isControl && bytes.last == .latin1Lead
  }

  /// As in `\u001b`.
  private mutating func write(control number: UInt8) {
    let digits = String(number, radix: 16)
    let padding = String(repeating: "0", count: 4 - digits.utf8.count)
    bytes += "\\u\(padding)\(digits)".utf8
  }

  mutating func write(ascii character: Unicode.Scalar) {
    bytes.append(UInt8(ascii: character))
  }
}
