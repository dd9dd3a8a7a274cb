import SyncCore

/// Turns XML as it is published into XML that libxml2 reads without loss.
enum XMLRepair {
  /// libxml2 takes quadratic time over the attributes of one tag.
  static let attributeLimit = 500

  /// The document in UTF-8, from its root element on, without control characters, and with every ampersand either a
  /// character reference or plain text. Since the DTD goes too, no entity can reach a file or multiply itself.
  static func repaired(_ bytes: [UInt8], charset: String?) throws -> [UInt8] {
    let text = Charset.utf8(from: bytes, labels: [charset, declaredEncoding(bytes)].compactMap { $0 })
    var output: [UInt8] = []
    output.reserveCapacity(text.count)
    var rest = fromRoot(text[...])
    var isInCDATA = false
    while let byte = rest.first {
      if byte == "&", !isInCDATA {
        let reference = Entities.reference(at: rest)
        output += "&#\(reference.map { $0.scalar.value < 32 ? 10 : $0.scalar.value } ?? 38);".utf8
        rest = rest.dropFirst(reference?.length ?? 1)
        continue
      }
      if byte == "]", isInCDATA, rest.starts(with: "]]>".utf8) { isInCDATA = false }
      if byte == "<", !isInCDATA, rest.starts(with: "<![CDATA[".utf8) { isInCDATA = true }
      rest = rest.dropFirst()
      if byte == "<", !isInCDATA, let next = rest.first, next < 128, !next.isLetter, !next.isOne(of: "/!?_") {
        output += "&#60;".utf8
      } else if byte >= 32 || byte.isOne(of: "\t\n\r") {
        output.append(byte)
      }
    }
    try checkAttributeCounts(output)
    return output
  }

  /// Whether the root's closing tag is near the end. Servers do append comments and error messages.
  static func closes(_ text: [UInt8], root: String) -> Bool {
    String(utf8: text.suffix(4096)).parts("<").contains { tag in
      tag.after(prefix: "/")?.cut(at: ">").head.parts(":").last?.trimmed == root.parts(":").last
    }
  }

  static func checkAttributeCounts(_ text: [UInt8]) throws {
    var (count, quote, isInTag, previous) = (0, UInt8(0), false, UInt8(0))
    for byte in text {
      if quote != 0 {
        if byte == quote { quote = 0 }
      } else if !isInTag {
        (isInTag, count) = (previous == "<" && (byte.isLetter || byte == "_" || byte > 127), 0)
      } else if byte == ">" {
        isInTag = false
      } else if previous == "=", byte == "\"" || byte == "'" {
        quote = byte
      } else if previous.isBlank, !byte.isBlank {
        count += 1
        if count > attributeLimit { throw Failure.invalidData("a tag has more than \(attributeLimit) attributes") }
      }
      previous = byte
    }
  }

  private static func declaredEncoding(_ bytes: [UInt8]) -> String? {
    let words = bytes.prefix(1024).prefix { $0 != ">" }.split { $0.isBlank || $0.isOne(of: "=\"'") }
    return words.map { String(utf8: $0) }.drop { !$0.equalsIgnoringCase("encoding") }.dropFirst().first
  }

  /// Skips blank lines, the declaration, comments and the document type with all that it declares.
  private static func fromRoot(_ text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    var rest = text.drop { $0 != "<" }
    while let second = rest.dropFirst().first, second == "!" || second == "?" {
      if rest.starts(with: "<!--".utf8) {
        while !rest.isEmpty, !rest.starts(with: "-->".utf8) { rest = rest.dropFirst() }
      } else {
        var quote: UInt8?
        rest = rest.dropFirst().drop { byte in
          if byte == quote { quote = nil } else if quote == nil, byte == "\"" || byte == "'" { quote = byte }
          return quote != nil || !byte.isOne(of: ">[")
        }
      }
      rest = rest.drop { $0 != "<" }
    }
    return rest
  }
}
