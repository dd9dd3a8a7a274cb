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
      let role = rolesByClass[attribute.value] ?? Role(classes: attribute.value.words)
      rolesByClass[attribute.value] = role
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

  private init(classes: [String]) {
    // Such a class is a rule of style, as in `print:mt-0` or `top-[var(--nav-height)]`.
    let names = classes.filter { name in !name.containsByte { $0 == ":" || $0 == "[" } }
    let isShownSomewhere = classes.contains { $0.hasSuffix(":block") || $0.hasSuffix(":flex") }
    let isHidden = !isShownSomewhere && names.contains(where: Self.hidingClasses.contains)
    self = isHidden ? .hidden : names.map { ElementName($0).role }.max() ?? .unknown
  }
}
