import SyncCore

/// The elements of HTML 4. Those that came later have names that a feed's own elements have too.
enum HTML4 {
  enum ElementKind {
    /// It has no content and no end tag, like `br`.
    case void
    case container
    case unknown
  }

  private static let voidElements = Set(
    "area base basefont br col frame hr img input isindex link meta param".words)
  private static let containers = Set(
    """
    a abbr acronym address applet b bdo big blockquote body button caption center cite code colgroup
    dd del dfn dir div dl dt em embed fieldset font form frameset h1 h2 h3 h4 h5 h6 head html i iframe
    ins kbd label legend li map menu noframes noscript object ol optgroup option p pre q s samp script
    select small span strike strong style sub sup table tbody td textarea tfoot th thead title tr tt u
    ul var
    """.words)

  static func kind(ofElement name: String) -> ElementKind {
    let name = name.asciiLowercased
    if containers.contains(name) { return .container }
    return voidElements.contains(name) ? .void : .unknown
  }
}
