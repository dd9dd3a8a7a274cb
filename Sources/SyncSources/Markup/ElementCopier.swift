import CSyncXML
import SyncCore

/// Copies the tree of one libxml2 document into `Element`s.
struct ElementCopier {
  /// What becomes of content past the depth limit.
  enum DeepContent {
    case refuse
    /// Only its text is kept.
    case flatten
  }

  /// By the namespace's URI in lower case, without its scheme and its outer slashes.
  private static let usualPrefixes = [
    "www.w3.org/2005/atom": "",
    "purl.org/atom/ns#": "",
    "purl.org/rss/1.0": "",
    "www.w3.org/1999/xhtml": "",
    "www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf",
    "purl.org/dc/elements/1.1": "dc",
    "purl.org/dc/terms": "dc",
    "purl.org/rss/1.0/modules/content": "content",
    "purl.org/rss/1.0/modules/slash": "slash",
    "search.yahoo.com/mrss": "media",
    "www.itunes.com/dtds/podcast-1.0.dtd": "itunes",
    "www.youtube.com/xml/schemas/2015": "yt",
    "purl.org/syndication/thread/1.0": "thr",
  ]

  private let deepContent: DeepContent
  private var knownPrefixes: [xmlNsPtr: String] = [:]

  init(deepContent: DeepContent) {
    self.deepContent = deepContent
  }

  mutating func copy(_ node: xmlNodePtr, depth: Int = 0) throws -> Element {
    var element = Element(name: qualifiedName(node.pointee.name, in: node.pointee.ns))
    if depth < MarkupParser.depthLimit {
      element.attributes = attributes(of: node)
      element.nodes = try content(of: node, depth: depth)
    } else if deepContent == .flatten {
      element.nodes = [.text(Self.string(freeing: xmlNodeGetContent(node)))]
    } else {
      throw Failure.invalidData("nested more than \(MarkupParser.depthLimit) levels deep")
    }
    return element
  }

  private mutating func attributes(of node: xmlNodePtr) -> [Element.Attribute] {
    var attributes: [Element.Attribute] = []
    var next = node.pointee.properties
    while let attribute = next?.pointee {
      let name = qualifiedName(attribute.name, in: attribute.ns)
      let value = xmlNodeListGetString(node.pointee.doc, attribute.children, 1)
      attributes.append(Element.Attribute(name: name, value: Self.string(freeing: value)))
      next = attribute.next
    }
    return attributes
  }

  private mutating func content(of node: xmlNodePtr, depth: Int) throws -> [Element.Node] {
    var nodes: [Element.Node] = []
    var next = node.pointee.children
    while let child = next {
      switch child.pointee.type {
      case XML_ELEMENT_NODE:
        nodes.append(.element(try copy(child, depth: depth + 1)))
      case XML_TEXT_NODE, XML_CDATA_SECTION_NODE:
        if let text = child.pointee.content { nodes.append(.text(String(cString: text))) }
      default:
        break
      }
      next = child.pointee.next
    }
    return nodes
  }

  private mutating func qualifiedName(
    _ name: UnsafePointer<xmlChar>?,
    in namespace: xmlNsPtr?
  ) -> String {
    let localName = Self.string(name)
    guard let namespace else { return localName }
    let prefix = knownPrefixes[namespace] ?? Self.usualPrefix(of: namespace.pointee)
    knownPrefixes[namespace] = prefix
    return prefix.isEmpty ? localName : "\(prefix):\(localName)"
  }

  private static func usualPrefix(of namespace: xmlNs) -> String {
    let uri = string(namespace.href).lowercased()
    let afterScheme = uri.cut(at: ":").tail ?? ""
    let key = afterScheme.parts("/").filter { !$0.isEmpty }.joined(separator: "/")
    return usualPrefixes[key] ?? string(namespace.prefix)
  }

  private static func string(_ text: UnsafePointer<xmlChar>?) -> String {
    guard let text else { return "" }
    return String(cString: text)
  }

  private static func string(freeing text: UnsafeMutablePointer<xmlChar>?) -> String {
    defer { sync_xml_free(text) }
    return string(UnsafePointer(text))
  }
}
