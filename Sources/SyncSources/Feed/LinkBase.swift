import SyncCore
import SyncHTML
import SyncHTTP

/// The URL from which relative links count.
struct LinkBase: Equatable {
  /// Nil if it is too long to repeat. Relative links are then unknown.
  private let url: WebURL?
  /// Whether the feed names it, with `xml:base`.
  let isDeclared: Bool

  init(feed url: WebURL) {
    self.url = url
    isDeclared = false
  }

  private init(declared url: WebURL?) {
    self.url = url
    isDeclared = true
  }

  var text: String? { url?.text }

  /// As every post of a feed may take it over.
  var inheritable: LinkBase {
    let isTooLong = isDeclared && text.map(FeedHead.isInheritable(link:)) == false
    return isTooLong ? LinkBase(declared: nil) : self
  }

  /// Nil unless the result is an http or https URL.
  func link(_ reference: String) -> String? {
    guard let url else { return WebURL.link(reference) }
    return url.link(reference)
  }

  /// A private feed may repeat its token in the link to its site, as Reddit's do.
  func withoutSecrets(_ link: String) -> String {
    let labels = RandomParts.all(inURL: link).map(RandomParts.label(of:))
    let hasOwnToken = labels.contains { text?.contains($0) == true }
    let link = hasOwnToken ? RandomParts.hiding(inURL: link) : link
    guard let url = WebURL(link), !url.credentials.isEmpty else { return link }
    return url.withoutSecrets.text
  }

  func inside(_ element: Element) -> LinkBase {
    guard let reference = element["xml:base"],
      let declared = url?.resolving(reference) ?? WebURL(reference)
    else { return self }
    return LinkBase(
      declared: declared.text.utf8.count <= String.longestRepeatedBase ? declared : nil)
  }

  /// The base of a post's HTML. Unless the feed says otherwise, that was written for its own page.
  func forHTML(ofPostAt link: String?) -> LinkBase {
    guard !isDeclared, let page = link.flatMap({ WebURL($0) }) else { return self }
    return LinkBase(feed: page)
  }
}
