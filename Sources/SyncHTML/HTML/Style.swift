import SyncCore

/// An element's `style` attribute.
struct Style {
  private static let longest = 1000

  private let declarations: [(head: String, tail: String?)]

  init(_ text: String?) {
    declarations =
      text?.shortened(to: Self.longest).lowercased().parts(";").map { $0.cut(at: ":") } ?? []
  }

  subscript(property: String) -> String? {
    declarations.last { $0.head.trimmed == property }?.tail?.trimmed
  }

  var isHidden: Bool {
    self["display"]?.hasPrefix("none") == true || self["visibility"]?.hasPrefix("hidden") == true
  }
}
