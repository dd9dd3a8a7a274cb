/// What an HTML element means for reading.
enum HTMLElementKind {
  case paragraph
  case preformatted
  case line
  case caption
  case list, numberedList, listItem
  case raised, lowered
  case formula
  case cell
  case lineBreak
  case link
  case image
  /// Its content is not shown, up to its end tag or else to the end.
  case code
  /// Its content is not shown, if it has an end tag.
  case hidden
  case inline

  /// The common ones come first.
  private static let names: KeyValuePairs<StaticString, Self> = [
    "a": .link, "p": .paragraph, "li": .listItem, "br": .lineBreak, "ul": .list, "div": .line,
    "span": .inline, "em": .inline, "strong": .inline, "code": .inline, "img": .image,
    "td": .cell, "th": .cell, "tr": .line, "pre": .preformatted,
    "ol": .numberedList, "dl": .paragraph, "blockquote": .paragraph, "table": .paragraph,
    "figure": .paragraph, "hr": .paragraph, "h1": .paragraph, "h2": .paragraph, "h3": .paragraph,
    "h4": .paragraph, "h5": .paragraph, "h6": .paragraph,
    "dt": .line, "dd": .line, "figcaption": .caption, "section": .line, "article": .line,
    "sup": .raised, "sub": .lowered, "math": .formula, "mml:math": .formula, "m:math": .formula,
    "script": .code, "style": .code, "title": .hidden, "template": .hidden, "svg": .hidden,
  ]

  init(isNamed: (StaticString) -> Bool) {
    self = Self.names.first { isNamed($0.key) }?.value ?? .inline
  }
}
