import FoundationEssentials
import SyncCore
import SyncHTML

/// What a feed and its posts write in the same way.
extension Element {
  /// The name of the first author that has one, or else an address.
  var author: String? {
    let name = first(of: FeedVocabulary.authors) {
      $0.personText.flatMap(AuthorName.withoutAddresses)
    }
    return name ?? first(of: FeedVocabulary.authors, \.personText)
  }

  /// This element as a date.
  var date: Date? { text.flatMap(LooseDate.parse) }

  /// The link to the page, rather than to a file or a feed.
  func alternateLink(from base: LinkBase) -> String? {
    let links = children("link").filter { $0["rel"] == nil || $0["rel"] == "alternate" }
    let pageLinks = links.filter { $0["type"]?.contains("html") ?? true }
    for link in pageLinks + links {
      guard let address = link["href"] ?? link.text else { continue }
      if let url = base.inside(link).link(address) { return url }
    }
    return nil
  }

  /// This element as a title. Atom says whether one is HTML, and RSS does not.
  func titleText(in format: XMLFeed.Format) -> String? {
    let type = self["type"]?.lowercased()
    if type == "plain", self["mode"] == nil { return text.flatMap(PlainText.line(_:)) }
    let isDeclaredHTML = type?.hasSuffix("html") == true
    guard format == .atom, isDeclaredHTML || !hasMarkup else {
      let headline = content.flatMap(Headline.text(of:))
      // With markup in it, the content has been escaped once more.
      return hasMarkup && format == .rss ? headline.map(Entities.decoded) : headline
    }
    switch PostBody(self, format: format) {
    case .html(let html): return PlainText.from(html: html).flatMap(PlainText.line(_:))
    case .text(let text), .textInHTML(_, let text): return PlainText.line(text)
    case nil: return nil
    }
  }

  private var personText: String? {
    let name = first("name")?.text ?? text ?? first(of: ["email", "uri", "url"], \.text)
    return name.flatMap(PlainText.line(decoding:))
  }
}
