import FoundationEssentials

/// Why an image or an article is not there, and on what terms it is tried again.
package struct FailedDownload: Sendable, Equatable {
  /// What a URL is downloaded as. The raw values are stored.
  package enum Kind: String, Sendable {
    /// An entry's own.
    case image
    case article
    /// In an article.
    case picture
  }

  /// Which private addresses a request may go to. The raw values are stored.
  package enum Reach: Int, Sendable {
    case none, configuredHost, all
  }

  package enum Remedy: Sendable, Equatable {
    /// The trouble may pass.
    case retry(at: Date)
    /// It is at a private address, and was asked for with this reach.
    case permission(beyond: Reach)
    /// It was evicted.
    case room
    /// It would be the same again, so it is tried only if a reader asks for it.
    case request
  }

  package let error: String
  package let remedy: Remedy
  /// In a row.
  package let failures: Int
  package let attemptedAt: Date

  package init(error: String, remedy: Remedy, failures: Int, attemptedAt: Date) {
    self.error = error
    self.remedy = remedy
    self.failures = failures
    self.attemptedAt = attemptedAt
  }

  package var retryTime: Date? {
    if case .retry(let time) = remedy { time } else { nil }
  }
}
