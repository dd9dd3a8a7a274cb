import CSyncXML
import SyncCore

/// Parses XML and HTML with libxml2, which is never allowed to load a DTD, an entity or a URL.
enum MarkupParser {
  static let depthLimit = 200

  private static let initializeOnce: Void = xmlInitParser()

  private static let quietAndOffline =
    XML_PARSE_NOERROR.rawValue | XML_PARSE_NOWARNING.rawValue | XML_PARSE_NONET.rawValue
  /// No entity is ever expanded, so it is safe to lift libxml2's limit on the length of a text.
  private static let anyLength = XML_PARSE_HUGE.rawValue
  private static let xmlOptions =
    quietAndOffline | anyLength | XML_PARSE_RECOVER.rawValue | XML_PARSE_IGNORE_ENC.rawValue
  private static let htmlOptions =
    quietAndOffline | HTML_PARSE_RECOVER.rawValue | HTML_PARSE_IGNORE_ENC.rawValue

  /// Parses XML as it is really published. Sloppy markup is mended, but a document that is cut off
  /// is refused.
  static func xml(_ bytes: [UInt8], charset: String? = nil) throws -> Element {
    initializeOnce
    var repair = XMLRepair(bytes, charset: charset)
    let text = try repair.repaired()

    guard let context = xmlNewParserCtxt() else { throw Failure.invalidData("out of memory") }
    defer { xmlFreeParserCtxt(context) }
    let document = withCharacters(of: text) { characters, count in
      xmlCtxtReadMemory(context, characters, count, nil, "UTF-8", Int32(xmlOptions))
    }
    defer { xmlFreeDoc(document) }
    guard let node = xmlDocGetRootElement(document) else { throw Failure.invalidData("not XML") }
    var copier = ElementCopier(deepContent: .refuse)
    let root = try copier.copy(node)

    // Half a list is worse than the last whole one.
    let isBroken = context.pointee.wellFormed == 0 || repair.hasUnclosedRecord
    if isBroken, mayLackRecords(root, expectedCount: repair.recordCount) {
      let line = max(1, context.pointee.lastError.line)
      throw Failure.invalidData("the XML is broken, near line \(line)")
    }
    return root
  }

  /// Nil if the markup is empty or past a limit.
  static func html(_ markup: String) -> Element? {
    // Callers do without the tree, whichever limit it was.
    try? htmlRoot(of: Array(markup.utf8))
  }

  private static func htmlRoot(of text: [UInt8]) throws -> Element? {
    initializeOnce
    try RawTag.checkAttributeCounts(in: text)
    let document = withCharacters(of: text) { characters, count in
      htmlReadMemory(characters, count, nil, "UTF-8", Int32(htmlOptions))
    }
    defer { xmlFreeDoc(document) }
    guard let node = xmlDocGetRootElement(document) else { return nil }
    var copier = ElementCopier(deepContent: .flatten)
    return try copier.copy(node)
  }

  private static func mayLackRecords(_ root: Element, expectedCount: Int) -> Bool {
    // Outlines are not counted, so nothing shows that all of them are there.
    if root.name == "opml" { return true }
    let parents = [root] + root.children("channel")
    let records = parents.flatMap { $0.children("item") + $0.children("entry") }
    return records.count < expectedCount
  }

  private static func withCharacters(
    of text: [UInt8],
    _ parse: (UnsafePointer<CChar>?, Int32) -> xmlDocPtr?
  ) -> xmlDocPtr? {
    text.withUnsafeBytes { buffer in
      let characters = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
      return parse(characters, Int32(clamping: buffer.count))
    }
  }
}
