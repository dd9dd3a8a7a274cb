/// The elements that reading a page tells apart.
enum Tag: String, CaseIterable {
  case html, head, body, title, meta, base
  case div, main, article, section, header, footer, nav, aside, address, center, hgroup
  case form, fieldset, button, dialog, menu, details, summary, noscript
  case p, h1, h2, h3, h4, h5, h6, pre, blockquote, hr, br
  case ul, ol, li, dl, dt, dd
  case table, caption, thead, tbody, tfoot, tr, td, th
  case figure, figcaption, picture, source, img
  case a, em, i, strong, b, s, del, ins, u, mark, sub, sup, code, tt, kbd, samp, q, cite
  case ruby, rt
  /// It holds the line that a formula was made into.
  case math
  /// Also stands for every element that is not listed.
  case span
  /// No element, but the text within one.
  case text = "#text"

  private static let byName = Dictionary(uniqueKeysWithValues: allCases.map { ($0.rawValue, $0) })

  init(named name: String) {
    self = Self.byName[name] ?? .span
  }

  /// Whether it stands apart from the text before and after it.
  var isBlock: Bool {
    switch self {
    case .a, .em, .i, .strong, .b, .s, .del, .ins, .u, .mark, .sub, .sup, .code, .tt, .kbd, .samp,
      .q, .cite, .ruby, .rt, .math, .span, .text, .br, .img, .picture, .source,
      .button, .noscript:
      false
    default: true
    }
  }

  /// From 1 to 6, for a heading.
  var headingLevel: Int? {
    switch self {
    case .h1: 1
    case .h2: 2
    case .h3: 3
    case .h4: 4
    case .h5: 5
    case .h6: 6
    default: nil
    }
  }

  /// Whether it is a part of a text, rather than a place for one.
  var isPartOfText: Bool {
    switch self {
    case .p, .pre, .blockquote, .ul, .ol, .dl, .dd, .table, .tbody: true
    default: false
    }
  }

  var isHeading: Bool { headingLevel != nil }
  var isCell: Bool { self == .td || self == .th }
  var isCode: Bool { self == .pre || self == .code }
}
