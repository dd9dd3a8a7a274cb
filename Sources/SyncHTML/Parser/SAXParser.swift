import CSyncXML
import SyncCore

/// One run of libxml2 over UTF-8, which builds no tree and holds only a piece of the text.
final class SAXParser {
  // libxml2's time for each tag grows with these two.
  static let depthLimit = 256
  private static let nameLimit = 20_000

  private static let initializeOnce: Void = xmlInitParser()

  private(set) var context: xmlParserCtxtPtr?
  private let handler: any MarkupHandler
  private let unread: UnreadText
  private var openNames: [String] = []
  private(set) var failure: (any Error)?
  var namespaces = Namespaces()
  var greatestDepth = depthLimit

  init(_ text: UnreadText, handler: any MarkupHandler, callbacks: xmlSAXHandler, isHTML: Bool)
    throws
  {
    Self.initializeOnce
    self.handler = handler
    unread = text
    context = sync_xml_new_parser(isHTML ? 1 : 0, callbacks, reference)
    guard context != nil else { throw Failure.invalidData("out of memory") }
  }

  deinit { xmlFreeParserCtxt(context) }

  var depth: Int { openNames.count }

  /// What libxml2 hands back to each callback.
  var reference: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

  // MARK: For the callbacks

  /// Runs `body` unless the parser has failed, and stops the parser if it throws.
  static func with(_ reference: UnsafeMutableRawPointer?, _ body: (SAXParser) throws -> Void) {
    guard let reference else { return }
    let parser = Unmanaged<SAXParser>.fromOpaque(reference).takeUnretainedValue()
    guard parser.failure == nil else { return }
    do {
      try body(parser)
    } catch {
      parser.failure = error
    }
  }

  /// After a failure the text seems to end, which stops the parser within a few kilobytes.
  static let read: xmlInputReadCallback = { reference, buffer, room in
    var count = 0
    with(reference) { parser in
      guard sync_xml_name_count(parser.context) <= nameLimit else {
        throw BadMarkup(reason: "the markup has more than \(nameLimit) different names")
      }
      let piece = parser.unread.take(atMost: Int(room))
      let destination = UnsafeMutableRawBufferPointer(start: buffer, count: piece.count)
      piece.withUnsafeBytes { destination.copyMemory(from: $0) }
      count = piece.count
    }
    return Int32(count)
  }

  static let characters: charactersSAXFunc = { reference, start, count in
    with(reference) { try $0.handler.text(UnsafeBufferPointer(start: start, count: Int(count))) }
  }

  func start(_ name: String, attributes: [Attribute]) throws {
    openNames.append(name)
    guard depth <= greatestDepth else {
      throw BadMarkup(reason: "nested more than \(greatestDepth) levels deep")
    }
    try handler.start(name, attributes: attributes)
  }

  func end() throws {
    if let name = openNames.popLast() { try handler.end(name) }
  }

  static func string(_ text: UnsafePointer<xmlChar>?) -> String {
    text.map { String(cString: $0) } ?? ""
  }
}
