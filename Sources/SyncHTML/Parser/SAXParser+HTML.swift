import CSyncXML

extension SAXParser {
  private static let htmlOptions =
    HTML_PARSE_NONET.rawValue | HTML_PARSE_NOERROR.rawValue | HTML_PARSE_NOWARNING.rawValue
    | HTML_PARSE_RECOVER.rawValue | HTML_PARSE_IGNORE_ENC.rawValue | XML_PARSE_HUGE.rawValue

  /// Parses valid UTF-8 as HTML, however sloppy. Names come in lower case.
  static func parse(
    html text: ArraySlice<UInt8>, depthLimit: Int = depthLimit, with handler: any MarkupHandler
  ) throws {
    let parser = try SAXParser(
      UnreadText(text), handler: handler, callbacks: htmlCallbacks, isHTML: true)
    parser.greatestDepth = depthLimit
    xmlFreeDoc(
      htmlCtxtReadIO(parser.context, read, nil, parser.reference, nil, "UTF-8", Int32(htmlOptions)))
    if let failure = parser.failure { throw failure }
  }

  private static var htmlCallbacks: xmlSAXHandler {
    var callbacks = xmlSAXHandler()
    callbacks.characters = characters
    callbacks.ignorableWhitespace = characters
    callbacks.cdataBlock = characters
    callbacks.startElement = { reference, name, fields in
      SAXParser.with(reference) {
        try $0.start(SAXParser.string(name), attributes: SAXParser.attributes(fields))
      }
    }
    callbacks.endElement = { reference, _ in
      SAXParser.with(reference) { try $0.end() }
    }
    return callbacks
  }

  /// Names and values take turns, up to a name that is null.
  private static func attributes(_ fields: UnsafePointer<UnsafePointer<xmlChar>?>?) -> [Attribute] {
    var attributes: [Attribute] = []
    var next = fields
    while let attribute = next, let name = attribute[0] {
      attributes.append(Attribute(name: string(name), value: string(attribute[1])))
      next = attribute + 2
    }
    return attributes
  }
}
