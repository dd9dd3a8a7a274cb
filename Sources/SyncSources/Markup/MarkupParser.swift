import CSyncXML
import SyncCore

/// Parses XML and HTML with libxml2, which is never allowed to load a DTD, an entity or a URL.
enum MarkupParser {
  static let depthLimit = 200
  private static let isReady: Void = xmlInitParser()
  private static let quiet =
    XML_PARSE_NONET.rawValue | XML_PARSE_NOERROR.rawValue | XML_PARSE_NOWARNING.rawValue

  private static let prefixes = [
    "www.w3.org/2005/atom": "", "purl.org/atom/ns#": "", "purl.org/rss/1.0": "",
    "www.w3.org/1999/xhtml": "",
    "www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf", "purl.org/dc/elements/1.1": "dc",
    "purl.org/dc/terms": "dc",
    "purl.org/rss/1.0/modules/content": "content", "purl.org/rss/1.0/modules/slash": "slash",
    "search.yahoo.com/mrss": "media", "www.itunes.com/dtds/podcast-1.0.dtd": "itunes",
    "www.youtube.com/xml/schemas/2015": "yt", "purl.org/syndication/thread/1.0": "thr",
  ]

  /// Parses XML as it is really published. Sloppy markup is mended, but a document that is cut off is refused.
  static func xml(_ bytes: [UInt8], charset: String? = nil) throws -> Element {
    isReady
    var repair = XMLRepair(bytes, charset: charset)
    let text = try repair.repaired()
    guard let context = xmlNewParserCtxt() else { throw Failure.invalidData("out of memory") }
    defer { xmlFreeParserCtxt(context) }
    // No entity is ever expanded, so it is safe to lift libxml2's limit on the length of a text.
    let options =
      quiet | XML_PARSE_RECOVER.rawValue | XML_PARSE_HUGE.rawValue | XML_PARSE_IGNORE_ENC.rawValue
    let document = withText(text) {
      xmlCtxtReadMemory(context, $0, $1, nil, "UTF-8", Int32(options))
    }
    defer { xmlFreeDoc(document) }
    guard let root = xmlDocGetRootElement(document) else { throw Failure.invalidData("not XML") }
    var copier = Copier()
    let element = try copier.element(root)
    // Half a list is worse than the last whole one.
    if context.pointee.wellFormed == 0 || repair.hasStrayRecord {
      let records = ([element] + element.children("channel")).flatMap {
        $0.children("item") + $0.children("entry")
      }
      guard records.count >= repair.recordCount, element.name != "opml" else {
        throw Failure.invalidData(
          "the XML is broken, near line \(max(1, context.pointee.lastError.line))")
      }
    }
    return element
  }

  /// Nil if the markup is empty or past a limit.
  static func html(_ markup: String) -> Element? {
    isReady
    let text = Array(markup.utf8)
    var rest = text.drop { $0 != "<" }
    while !rest.isEmpty {
      guard let length = try? XMLRepair.tagLength(rest) ?? 1 else { return nil }
      rest = rest.dropFirst(length).drop { $0 != "<" }
    }
    let options = quiet | HTML_PARSE_RECOVER.rawValue | HTML_PARSE_IGNORE_ENC.rawValue
    let document = withText(text) { htmlReadMemory($0, $1, nil, "UTF-8", Int32(options)) }
    defer { xmlFreeDoc(document) }
    var copier = Copier(flattensDeepContent: true)
    return xmlDocGetRootElement(document).flatMap { try? copier.element($0) }
  }

  /// Whether an HTML element has no content, as `br` has not; nil if HTML 4 has no such element.
  static func isVoid(htmlTag name: String) -> Bool? {
    htmlTagLookup(name).map { $0.pointee.empty != 0 }
  }

  /// The character that HTML 4 gives a name such as `eacute`.
  static func entity(named name: String) -> Unicode.Scalar? {
    htmlEntityLookup(name).flatMap { Unicode.Scalar($0.pointee.value) }
  }

  private static func withText(
    _ text: [UInt8], _ parse: (UnsafePointer<CChar>?, Int32) -> xmlDocPtr?
  ) -> xmlDocPtr? {
    text.withUnsafeBytes {
      parse($0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(clamping: $0.count))
    }
  }

  private struct Copier {
    var flattensDeepContent = false
    var knownPrefixes: [xmlNsPtr: String] = [:]

    mutating func element(_ node: xmlNodePtr, depth: Int = 0) throws -> Element {
      var element = Element(name: name(node.pointee.name, in: node.pointee.ns))
      guard depth < depthLimit else {
        guard flattensDeepContent else {
          throw Failure.invalidData("nested more than \(depthLimit) levels deep")
        }
        return Element(name: element.name, nodes: [.text(Self.take(xmlNodeGetContent(node)))])
      }
      var attribute = node.pointee.properties
      while let present = attribute?.pointee {
        let value = Self.take(xmlNodeListGetString(node.pointee.doc, present.children, 1))
        element.attributes.append((name(present.name, in: present.ns), value))
        attribute = present.next
      }
      var child = node.pointee.children
      while let present = child {
        if present.pointee.type == XML_ELEMENT_NODE {
          element.nodes.append(.element(try self.element(present, depth: depth + 1)))
        } else if [XML_TEXT_NODE, XML_CDATA_SECTION_NODE].contains(present.pointee.type),
          let text = present.pointee.content
        {
          element.nodes.append(.text(String(cString: text)))
        }
        child = present.pointee.next
      }
      return element
    }

    private mutating func name(_ local: UnsafePointer<xmlChar>?, in namespace: xmlNsPtr?) -> String
    {
      let local = local.map { String(cString: $0) } ?? ""
      guard let namespace else { return local }
      let prefix = knownPrefixes[namespace] ?? Self.usualPrefix(namespace.pointee)
      knownPrefixes[namespace] = prefix
      return prefix.isEmpty ? local : "\(prefix):\(local)"
    }

    private static func usualPrefix(_ namespace: xmlNs) -> String {
      let uri = namespace.href.map { String(cString: $0) }?.lowercased().cut(at: ":").tail ?? ""
      let key = uri.parts("/").filter { !$0.isEmpty }.joined(separator: "/")
      return prefixes[key] ?? namespace.prefix.map { String(cString: $0) } ?? ""
    }

    private static func take(_ text: UnsafeMutablePointer<xmlChar>?) -> String {
      defer { sync_xml_free(text) }
      return text.map { String(cString: $0) } ?? ""
    }
  }
}
