import CSyncXML
import SyncCore

extension SAXParser {
  private struct RootHasEnded: Error {}

  /// With no DTD there are only XML's own five entities. So it is safe to have references replaced,
  /// and to lift the limit on the length of a text.
  private static let xmlOptions =
    XML_PARSE_NONET.rawValue | XML_PARSE_NOENT.rawValue | XML_PARSE_HUGE.rawValue

  /// A text that starts with an element, and is safe to give to libxml2. That never sees a prolog,
  /// and so no DTD that it could load, and no entity to expand.
  struct CheckedElement {
    fileprivate let text: UnreadText

    init(_ text: ArraySlice<UInt8>) throws {
      guard RawTag.nameOfStartTag(at: text) != nil else { throw BadMarkup(reason: "not XML") }
      try RawTag.checkAttributeCounts(in: text)
      self.text = UnreadText(text)
    }
  }

  /// Parses strictly, and ignores what follows the element.
  static func parse(_ element: CheckedElement, with handler: any MarkupHandler) throws {
    let parser = try SAXParser(
      element.text, handler: handler, callbacks: xmlCallbacks, isHTML: false)
    xmlFreeDoc(
      xmlCtxtReadIO(parser.context, read, nil, parser.reference, nil, nil, Int32(xmlOptions)))
    if parser.failure is RootHasEnded { return }
    throw parser.failure ?? BadMarkup(reason: "the XML is broken")
  }

  private static var xmlCallbacks: xmlSAXHandler {
    var callbacks = xmlSAXHandler()
    callbacks.initialized = XML_SAX2_MAGIC
    callbacks.characters = characters
    callbacks.ignorableWhitespace = characters
    callbacks.cdataBlock = characters
    callbacks.startElementNs = {
      reference, name, prefix, _, declaredCount, declared, count, _, fields in
      SAXParser.with(reference) { parser in
        try parser.declareNamespaces(declared, count: Int(declaredCount))
        let name = parser.namespaces.name(SAXParser.string(name), prefix: SAXParser.string(prefix))
        try parser.start(name, attributes: parser.attributes(fields, count: Int(count)))
      }
    }
    callbacks.endElementNs = { reference, _, _, _ in
      SAXParser.with(reference) { parser in
        try parser.end()
        parser.namespaces.forget(depth: parser.depth)
        if parser.depth == 0 { throw RootHasEnded() }
      }
    }
    callbacks.serror = { reference, error in
      // A prefix that was never declared, for one, is a lesser error.
      guard let error = error?.pointee, error.level == XML_ERR_FATAL else { return }
      SAXParser.with(reference) { _ in throw BadMarkup(reason: "the XML is broken") }
    }
    return callbacks
  }

  /// Each has two fields: its prefix and its URI.
  private func declareNamespaces(
    _ fields: UnsafePointer<UnsafePointer<xmlChar>?>?, count: Int
  ) throws {
    guard let fields else { return }
    for index in 0..<count {
      let namespace = fields + 2 * index
      try namespaces.declare(Self.string(namespace[0]), as: Self.string(namespace[1]), depth: depth)
    }
  }

  /// Each has five fields: its name, its prefix, its URI, and the start and the end of its value.
  private func attributes(
    _ fields: UnsafePointer<UnsafePointer<xmlChar>?>?, count: Int
  ) -> [Attribute] {
    guard let fields else { return [] }
    return (0..<count).compactMap { index in
      let attribute = fields + 5 * index
      guard let start = attribute[3], let end = attribute[4] else { return nil }
      let localName = Self.string(attribute[0])
      // An attribute without a prefix is in no namespace.
      let name = attribute[1].map { namespaces.name(localName, prefix: Self.string($0)) }
      let value = UnsafeBufferPointer(start: start, count: end - start)
      return Attribute(name: name ?? localName, value: String(utf8: value))
    }
  }
}
