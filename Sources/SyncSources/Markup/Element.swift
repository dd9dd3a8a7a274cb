import SyncCore

/// An XML or HTML element, copied out of libxml2.
///
/// A name has no prefix in the main vocabularies (RSS, Atom, XHTML), and otherwise the usual prefix of its namespace,
/// whichever one the document chose.
struct Element {
  enum Node {
    case element(Element)
    case text(String)
  }

  let name: String
  var attributes: [(name: String, value: String)] = []
  var nodes: [Node] = []

  var children: [Element] {
    nodes.compactMap { if case .element(let child) = $0 { child } else { nil } }
  }

  func children(_ name: String) -> [Element] {
    nodes.compactMap {
      if case .element(let child) = $0, child.name.equalsIgnoringCase(name) { child } else { nil }
    }
  }

  /// All elements of that name below this one, in document order.
  func descendants(_ name: String) -> [Element] {
    children.flatMap { ($0.name.equalsIgnoringCase(name) ? [$0] : []) + $0.descendants(name) }
  }

  /// An attribute, unless it is blank.
  subscript(attribute: String) -> String? {
    attributes.first { $0.name.equalsIgnoringCase(attribute) }?.value.trimmed.nonEmpty
  }

  /// The first child that has content, trying the names in turn.
  func first(_ names: String...) -> Element? {
    names.lazy.flatMap(children).first { !$0.children.isEmpty || $0.text != nil }
  }

  /// All text inside, unless it is blank.
  var text: String? { rawText.trimmed.nonEmpty }

  var rawText: String {
    nodes.reduce(into: "") { text, node in
      switch node {
      case .element(let child): text += child.rawText
      case .text(let part): text += part
      }
    }
  }

  /// The content, written out as HTML.
  var innerHTML: String {
    nodes.reduce(into: "") { html, node in
      switch node {
      case .text(let text): html += Self.escape(text)
      case .element(let child):
        let attributes = child.attributes.map { " \($0.name)=\"\(Self.escape($0.value))\"" }
          .joined()
        let isVoid = child.nodes.isEmpty && MarkupParser.isVoid(htmlTag: child.name) == true
        html +=
          "<\(child.name)\(attributes)>" + (isVoid ? "" : "\(child.innerHTML)</\(child.name)>")
      }
    }
  }

  private static func escape(_ text: String) -> String {
    var bytes: [UInt8] = []
    for byte in text.utf8 {
      switch byte {
      case "&": bytes += "&amp;".utf8
      case "<": bytes += "&lt;".utf8
      case ">": bytes += "&gt;".utf8
      case "\"": bytes += "&quot;".utf8
      default: bytes.append(byte)
      }
    }
    return String(utf8: bytes)
  }
}
