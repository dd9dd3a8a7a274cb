import FoundationEssentials

/// A time during which a host or a URL is not asked.
package struct Pause: Sendable, Hashable {
  package enum Subject: Sendable, Hashable {
    case host(origin: String)
    /// A host, for the requests with one credential's digest, or for those with none.
    case client(origin: String, credential: String?)
    /// A host, as far as what goes with entries is concerned, such as their images.
    case downloads(origin: String)
    /// `variant` tells apart URLs that differ only in their secrets.
    case url(cacheKey: String, variant: String)
  }

  /// The raw values are stored.
  package enum Cause: String, Sendable {
    /// The server named the time. Nothing lifts this.
    case retryAfter = "asked"
    /// Our own caution, which a request by hand ignores.
    case backoff
    /// The URL answered 410. A request by hand lifts this.
    case gone
  }

  package let subject: Subject
  package let cause: Cause
  package let end: Date
  /// The failure that led to it.
  package let reason: String

  package init(_ subject: Subject, cause: Cause, end: Date, reason: String) {
    self.subject = subject
    self.cause = cause
    self.end = end
    self.reason = reason
  }
}
