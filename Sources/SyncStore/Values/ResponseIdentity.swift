/// Whose response it is, and for what.
package struct ResponseIdentity: Sendable {
  /// Why a response is saved. The raw values are stored.
  package enum Role: String, Sendable {
    /// To make the next request conditional. These count towards `max_responses`.
    case ordinary
    /// Because the body is the product. When its URL leaves the config, it is hidden as `removed`.
    case pinned
    /// Images are shared between sources.
    case image
  }

  package let role: Role
  /// Nil for `get`.
  package let source: String?
  /// As the views show it.
  package let url: String
  /// Unique in the cache. Sorted by this, an owner's responses stand together, and so do the
  /// variants of a URL.
  package let name: String

  /// `cacheKey` is the URL, redacted and with its parameters sorted, and `variant` a digest of
  /// whatever else selects the response.
  package init(role: Role, source: String?, cacheKey: String, variant: String, url: String) {
    self.role = role
    self.source = source
    self.url = url
    let owner = role == .image ? "*" : source ?? ""
    name = String(joining: [owner, "/ ", cacheKey, " ", variant])
  }

  /// The names of a source's responses, without its images. `0` is the character after `/`.
  static func names(ofSource source: String) -> Range<String> {
    (source + "/")..<(source + "0")
  }

  /// What the name of any response to this URL contains.
  static func namePart(cacheKey: String) -> String { " \(cacheKey) " }
}
