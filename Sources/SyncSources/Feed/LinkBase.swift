import SyncCore
import SyncHTML
import SyncHTTP

/// The URL from which relative links count.
struct LinkBase: Equatable {
  /// Nil if there is none, or it is too long to repeat. Relative links are then unknown.
  private let url: WebURL?
  /// Whether the feed names it, with `xml:base`.
  let isDeclared: Bool

  /// Links are stored, so they inherit none of its secrets. A command's output has no URL.
  init(document url: WebURL?) {
    self.init(url?.withoutSecrets, isDeclared: false)
  }

  private init(_ url: WebURL?, isDeclared: Bool) {
    self.url = url
    self.isDeclared = isDeclared
  }

  var text: String? { url?.text }

  /// As every post of a feed may take it over.
  var inheritable: LinkBase {
    let isTooLong = isDeclared && text.map(FeedHead.isInheritable(link:)) == false
    return isTooLong ? LinkBase(nil, isDeclared: true) : self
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
    let isShort = declared.text.utf8.count <= String.longestRepeatedBase
    return LinkBase(isShort ? declared : nil, isDeclared: true)
  }

  /// The base of a post's HTML. Unless the feed says otherwise, that was written for its own page.
  func forHTML(ofPostAt link: String?) -> LinkBase {
    guard !isDeclared, let page = link.flatMap({ WebURL($0) }) else { return self }
    return LinkBase(page, isDeclared: false)
  }
}
