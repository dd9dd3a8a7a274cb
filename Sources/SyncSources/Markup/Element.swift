import SyncCore

/// An XML or HTML element, copied out of libxml2.
///
/// A name has no prefix in the main vocabularies (RSS, Atom, XHTML), and otherwise the usual prefix
/// of its namespace, whichever one the document chose.
struct Element {
  struct Attribute {
    let name: String
    let value: String
  }

  enum Node {
    case element(Element)
    case text(String)
  }

  let name: String
  var attributes: [Attribute] = []
  var nodes: [Node] = []

  var children: [Element] {
    nodes.compactMap { node in
      guard case .element(let child) = node else { return nil }
      return child
    }
  }

  func children(_ name: String) -> [Element] {
    nodes.compactMap { node in
      guard case .element(let child) = node, child.isNamed(name) else { return nil }
      return child
    }
  }

  /// All elements of that name below this one, in document order.
  func descendants(_ name: String) -> [Element] {
    var found: [Element] = []
    for child in children {
      if child.isNamed(name) { found.append(child) }
      found += child.descendants(name)
    }
    return found
  }

  /// The first child that has content, trying the names in turn.
  func first(_ names: String...) -> Element? {
    for name in names {
      if let child = children(name).first(where: \.hasContent) { return child }
    }
    return nil
  }

  /// An attribute, unless it is blank.
  subscript(attributeName: String) -> String? {
    let attribute = attributes.first { $0.name.equalsIgnoringCase(attributeName) }
    return attribute?.value.trimmed.nonEmpty
  }

  /// All text inside, unless it is blank.
  var text: String? { rawText.trimmed.nonEmpty }

  var rawText: String {
    var text = ""
    for node in nodes {
      switch node {
      case .element(let child): text += child.rawText
      case .text(let part): text += part
      }
    }
    return text
  }

  private var hasContent: Bool { !children.isEmpty || text != nil }

  private func isNamed(_ name: String) -> Bool { self.name.equalsIgnoringCase(name) }
}
