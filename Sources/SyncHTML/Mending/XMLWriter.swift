import SyncCore

/// Writes sloppy tags and text as well-formed XML.
struct XMLWriter {
  private(set) var bytes: [UInt8] = []
  private let limit: GrowthLimit

  init(expectedSize: Int, limit: GrowthLimit) {
    self.limit = limit
    bytes.reserveCapacity(2 * expectedSize)
  }

  /// Leaves out the attributes that are repeated, or have no name that XML allows.
  mutating func write(startTag tag: RawTag, isEmpty: Bool) throws {
    bytes.append(UInt8(ascii: "<"))
    bytes += tag.name.utf8
    var names: Set<String> = []
    for attribute in tag.attributes {
      guard let name = RawTag.xmlName(attribute.name), names.insert(name).inserted else { continue }
      bytes += " \(name)=\"".utf8
      try write(attribute.value ?? [], hasReferences: true, isInQuotes: true)
      bytes.append(UInt8(ascii: "\""))
    }
    bytes += (isEmpty ? "/>" : ">").utf8
    try limit.check(bytes.count)
  }

  mutating func write(endTag name: String) { bytes += "</\(name)>".utf8 }

  /// HTML's entities become their characters, and any other ampersand is text.
  mutating func write(text: ArraySlice<UInt8>) throws {
    try write(text, hasReferences: true, isInQuotes: false)
  }

  mutating func write(verbatim text: ArraySlice<UInt8>) throws {
    try write(text, hasReferences: false, isInQuotes: false)
  }

  private mutating func write(_ text: ArraySlice<UInt8>, hasReferences: Bool, isInQuotes: Bool)
    throws
  {
    var rest = text
    while true {
      let plain = rest.prefix(while: Self.isPlain)
      bytes += plain
      rest = rest.dropFirst(plain.count)
      try limit.check(bytes.count)
      guard let byte = rest.first else { return }
      if byte == "&", hasReferences, let reference = Entities.reference(at: rest) {
        for scalar in reference.text.unicodeScalars { write(referenceTo: scalar) }
        rest = rest.dropFirst(reference.length)
      } else {
        write(rest.takeScalar(), isInQuotes: isInQuotes)
      }
    }
  }

  private static func isPlain(_ byte: UInt8) -> Bool {
    switch byte {
    case "&", "<", ">", "\"": false
    case "\t", "\n", "\r": true
    default: byte >= UInt8(ascii: " ") && UTF8.isASCII(byte)
    }
  }

  /// XML allows only three of the control characters, even as references.
  private mutating func write(referenceTo scalar: Unicode.Scalar) {
    switch scalar {
    case "\t": bytes += "&#9;".utf8
    case "\r": bytes += "&#13;".utf8
    case ..<" ": bytes += "&#10;".utf8
    default: write(scalar, isInQuotes: true)
    }
  }

  private mutating func write(_ scalar: Unicode.Scalar, isInQuotes: Bool) {
    switch scalar {
    case "&": bytes += "&amp;".utf8
    case "<": bytes += "&lt;".utf8
    case "\"" where isInQuotes: bytes += "&quot;".utf8
    // `]]>` may not stand in text.
    case ">" where bytes.last == UInt8(ascii: "]"): bytes += "&gt;".utf8
    case ..<" ": break
    case "\u{FFFE}", "\u{FFFF}": bytes += Unicode.Scalar.replacementCharacter.utf8
    default: bytes += scalar.utf8
    }
  }
}
