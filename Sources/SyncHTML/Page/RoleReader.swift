import SyncCore

/// Finds the roles of a page's elements, by their tags, their attributes and the words in their
/// classes and ids. Those are English on pages of any language.
struct RoleReader {
  private static let hidingClasses: Set = [
    "hidden", "hide", "MathJax_Preview", "sr-only", "screen-reader-text", "visually-hidden",
    "visuallyhidden",
  ]
  private static let furnitureLandmarks: Set = [
    "navigation", "banner", "complementary", "contentinfo", "search", "menu", "menubar", "toolbar",
    "button",
  ]
  /// An `aside` with one of these in its class or role belongs to the text.
  private static let wordsForNotes: Set = [
    "note", "admonition", "callout", "warning", "tip",
  ]
  /// As in `hidden md:block`, which is hidden only on a small screen.
  private static let displays = [":block", ":flex", ":grid", ":table", ":inline"]

  private let tree: PageTree
  /// A page repeats its classes many times.
  private var rolesByClass: [String: Role] = [:]

  init(_ tree: PageTree) {
    self.tree = tree
  }

  mutating func role(of index: Int) -> Role {
    let node = tree[index]
    if node.tag == .html || node.tag == .body || isAroundPicture(index) { return .unknown }
    if isPermalink(index) || isColumnOfLineNumbers(index) { return .hidden }
    let role = node.attributes.reduce(role(ofTagOf: node)) { role, attribute in
      let isClass = attribute.name == "class"
      return max(
        role,
        isClass ? self.role(ofClasses: attribute.value.words) : self.role(of: attribute, on: node))
    }
    // Whatever code is called, it is there to be read.
    if role != .hidden { return node.tag.isCode ? .unknown : role }
    return isOnlyOutOfSight(index) ? .unknown : .hidden
  }

  /// Highlighted code has classes such as `comment` and `meta`, which mean nothing here.
  func roleWithinCode(of index: Int) -> Role {
    tree[index].tag == .button ? .hidden : .unknown
  }

  // MARK: By its place

  /// A `noscript` mostly holds the picture that a script would have loaded, and a button one that
  /// can be enlarged.
  private func isAroundPicture(_ index: Int) -> Bool {
    let node = tree[index]
    let mayBe = node.tag == .noscript || node.tag == .button || node.attributes["role"] == "button"
    return mayBe && tree.isBlank(index)
  }

  /// A link within the page that shows only a sign, such as `¶` or `#`.
  private func isPermalink(_ index: Int) -> Bool {
    let longestSign = 8
    guard tree[index].tag == .a, tree[index].end == index + 2 else { return false }
    let text = tree.text[tree[index + 1].text]
    guard (1...longestSign).contains(text.count) else { return false }
    return tree[index].attributes["href"]?.hasPrefix("#") == true
      && !String(utf8: text).contains { $0.isLetter || $0.isNumber }
  }

  /// A cell beside a block of code, with a block that has only numbers.
  private func isColumnOfLineNumbers(_ index: Int) -> Bool {
    let nodesToCode = 8
    func startsWithCode(_ cell: Int) -> Bool {
      tree.nodes[tree.extent(of: cell)].prefix(nodesToCode).contains { $0.tag == .pre }
    }
    guard tree[index].tag == .td, startsWithCode(index) else { return false }
    let row = tree.extent(of: tree[index].parent)
    let next = (tree[index].end..<row.upperBound).prefix(2).first { tree[$0].tag == .td }
    return next.map(startsWithCode) == true
      && tree.nodes[tree.extent(of: index)].allSatisfy { node in
        node.tag != .table && tree.text[node.text].allSatisfy { $0.isDigit || $0.isBlank }
      }
  }

  /// What is hidden, and yet belongs to the text: a tab that is not the first, a formula that a drawing
  /// stands for, and the stroke of a fraction that is drawn as a border.
  private func isOnlyOutOfSight(_ index: Int) -> Bool {
    if tree[index].attributes["role"] == "tabpanel" { return true }
    let mostNodes = 8
    let extent = tree.extent(of: index)
    guard extent.count <= mostNodes else { return false }
    let texts = extent.filter { !tree.text[tree[$0].text].trimmed.isEmpty }
    guard let only = texts.first, texts.count == 1 else { return false }
    let isStroke = ["/", "⁄", "+"].contains(tree.line(of: extent)) && isForScreenReaders(index)
    return isStroke || tree[tree[only].parent].tag == .math
  }

  private func isForScreenReaders(_ index: Int) -> Bool {
    tree[index].attributes["class"].map { $0 != "hidden" && Self.hidingClasses.contains($0) }
      ?? false
  }

  private func role(ofTagOf node: PageTree.Node) -> Role {
    switch node.tag {
    case .main: .content
    case .figcaption: .caption
    case .aside where Self.isNote(node): .unknown
    case .footer where tree[node.parent].tag == .blockquote: .unknown
    case .button where tree[node.parent].tag.isHeading: .unknown
    case .nav, .aside, .footer, .form, .menu: .furniture
    case .dialog, .noscript, .button: .hidden
    default: .unknown
    }
  }

  private static func isNote(_ node: PageTree.Node) -> Bool {
    let names = [node.attributes["class"], node.attributes["role"]].compactMap { $0 }
    return names.flatMap { ElementName($0).words }.contains(where: wordsForNotes.contains)
  }

  // MARK: By its attributes

  private func role(of attribute: Attribute, on node: PageTree.Node) -> Role {
    let value = attribute.value
    return switch attribute.name {
    case "hidden" where value != "until-found": .hidden
    case "aria-hidden" where value == "true" && node.tag != .img: .hidden
    case "style" where Style(value).isHidden: .hidden
    case "role" where value.hasSuffix("dialog"): .hidden
    // It enlarges the picture, and its words say so.
    case "role" where value == "button" && tree[node.parent].tag == .figure: .caption
    case "role" where Self.furnitureLandmarks.contains(value): .furniture
    case "role" where ["doc-footnote", "doc-endnote", "doc-endnotes"].contains(value): .note
    case "role" where value == "main", "itemprop" where value == "articleBody": .content
    case "id": Self.role(ofID: ElementName(value), on: node)
    default: .unknown
    }
  }

  /// The id of a heading, a term or a section is mostly made of its title, and so is a long one. That
  /// of a paragraph is there to be linked to.
  private static func role(ofID id: ElementName, on node: PageTree.Node) -> Role {
    let role = id.role
    guard role != .unknown, !node.tag.isHeading, node.tag != .dt, node.tag != .p else {
      return .unknown
    }
    let isSection = node.tag == .section || node.attributes["class"]?.contains("sect") == true
    if role == .discussion { return isSection && id.words.count > 1 ? .unknown : role }
    return isSection || id.words.count > 3 ? .unknown : role
  }

  private mutating func role(ofClasses classes: [String]) -> Role {
    let role = classes.map { self.role(ofClass: $0) }.max() ?? .unknown
    guard role == .hidden else { return role }
    return classes.contains { Self.displays.contains(where: $0.hasSuffix) } ? .unknown : role
  }

  private mutating func role(ofClass name: String) -> Role {
    if let known = rolesByClass[name] { return known }
    let role = Self.role(ofClass: name)
    rolesByClass[name] = role
    return role
  }

  private static func role(ofClass name: String) -> Role {
    if hidingClasses.contains(name) { return .hidden }
    // As in `print:mt-0` or `top-[var(--nav-height)]`.
    let isRuleOfStyle = name.containsByte { $0 == ":" || $0 == "[" }
    return isRuleOfStyle ? .unknown : ElementName(name).role
  }
}
