import SyncCore

/// What comes before the root element of an XML document.
enum XMLProlog {
  /// How far into a document its declaration is looked for.
  private static let searchLength = 4096
  private static let rootStarts = ["<rss", "<feed", "<rdf:", "<opml", "<html"]

  static func declaredEncoding(in bytes: [UInt8]) -> String? {
    let start = bytes.prefix(searchLength)
    let declarationOffset = start.offset(of: "<?xml") ?? 0
    let declaration = start.dropFirst(declarationOffset).prefix { $0 != ">" }
    let words = declaration.split { $0.isBlank || $0.isOne(of: "=\"'") }.map { String(utf8: $0) }
    let fromKey = words.drop { !$0.equalsIgnoringCase("encoding") }
    return fromKey.dropFirst().first
  }

  /// Skips a script's warnings, the declaration, comments and the document type with all that it
  /// declares.
  static func skipped(in text: [UInt8]) -> ArraySlice<UInt8> {
    var rest = text.dropFirst(lengthBeforeDeclaration(in: text)).drop { $0 != "<" }
    while rest.starts(with: "<!".utf8) || rest.starts(with: "<?".utf8) {
      if rest.starts(with: "<!--".utf8) {
        rest = rest.dropFirst(rest.offset(of: "-->") ?? rest.count)
      } else {
        rest = skippingDeclaration(in: rest)
      }
      rest = rest.drop { $0 != "<" }
    }
    return rest
  }

  /// Zero if there is no declaration before the root. A later one is part of the content.
  private static func lengthBeforeDeclaration(in text: [UInt8]) -> Int {
    let start = text.prefix(searchLength)
    guard let declarationOffset = start.offset(of: "<?xml ") else { return 0 }
    let rootOffsets = rootStarts.compactMap(start.offset(of:))
    let followsRoot = rootOffsets.contains { $0 < declarationOffset }
    return followsRoot ? 0 : declarationOffset
  }

  /// Stops at the end of a declaration, or at the `[` that opens the declarations within it.
  private static func skippingDeclaration(in text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    var rest = text.dropFirst()
    var openQuote: UInt8?
    while let byte = rest.first {
      if let quote = openQuote {
        if byte == quote { openQuote = nil }
      } else if byte.isOne(of: "\"'") {
        openQuote = byte
      } else if byte.isOne(of: ">[") {
        break
      }
      rest = rest.dropFirst()
    }
    return rest
  }
}
