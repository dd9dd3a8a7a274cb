import SyncCore

/// What an element says that it is for, by its tag, its attributes and the words in its class and
/// its id. Those are English on pages of any language. Any of this may be wrong.
enum Role: Comparable {
  case unknown
  /// Words that go with a picture.
  case caption
  /// What a site puts around each of its articles.
  case furniture
  /// It claims to hold the page's content, whatever else it is called.
  case content
  /// Readers' comments. They look just like an article, and can be much longer.
  case discussion
  case hidden

  private static let hidingClasses: Set = [
    "hidden", "hide", "sr-only", "screen-reader-text", "visually-hidden", "visuallyhidden",
  ]
  private static let furnitureLandmarks: Set = [
    "navigation", "banner", "complementary", "contentinfo", "search", "menu", "menubar", "toolbar",
    "button",
  ]

  /// Whether it is no part of the text that it stands in.
  var isForeign: Bool { self == .furniture || self >= .discussion }

  /// Finds the roles of one page's elements, which repeat their classes many times.
  struct Reader {
    private var rolesByClass: [String: Role] = [:]

    mutating func role(of node: PageTree.Node) -> Role {
      guard node.tag != .html, node.tag != .body else { return .unknown }
      return node.attributes.reduce(Role(node.tag)) { max($0, role(givenBy: $1, to: node.tag)) }
    }

    private mutating func role(givenBy attribute: Attribute, to tag: Tag) -> Role {
      guard attribute.name == "class" else { return Role(attribute, of: tag) }
      let classes = attribute.value.words
      let role = classes.map { self.role(ofClass: $0) }.max() ?? .unknown
      // As in `hidden md:block`, which is hidden only on a small screen.
      let isShownSomewhere =
        role == .hidden && classes.contains { $0.hasSuffix(":block") || $0.hasSuffix(":flex") }
      return isShownSomewhere ? .unknown : role
    }

    private mutating func role(ofClass name: String) -> Role {
      if let known = rolesByClass[name] { return known }
      let role = Role(class: name)
      rolesByClass[name] = role
      return role
    }
  }

  private init(_ tag: Tag) {
    switch tag {
    case .main: self = .content
    case .figcaption: self = .caption
    case .nav, .aside, .footer, .form, .menu, .label: self = .furniture
    case .dialog, .noscript, .button: self = .hidden
    default: self = .unknown
    }
  }

  private init(_ attribute: Attribute, of tag: Tag) {
    let value = attribute.value
    switch attribute.name {
    case "hidden" where value != "until-found": self = .hidden
    case "aria-hidden" where value == "true" && tag != .img: self = .hidden
    case "style" where Style(value).isHidden: self = .hidden
    case "role" where value.hasSuffix("dialog"): self = .hidden
    case "role" where Self.furnitureLandmarks.contains(value): self = .furniture
    case "role" where value == "main", "itemprop" where value == "articleBody": self = .content
    // The id of a heading, a term or a section is mostly made of its title.
    case "id" where !tag.isHeading && tag != .dt:
      let name = ElementName(value)
      self = tag == .section && name.words.count > 1 ? .unknown : name.role
    default: self = .unknown
    }
  }

  private init(class name: String) {
    if Self.hidingClasses.contains(name) {
      self = .hidden
    } else if name.containsByte(where: { $0 == ":" || $0 == "[" }) {
      // It is a rule of style, as in `print:mt-0` or `top-[var(--nav-height)]`.
      self = .unknown
    } else {
      self = ElementName(name).role
    }
  }
}
