/// Why a read or a request failed. Data that is merely absent or expired is nil, not an error.
public struct CacheError: Error, Sendable, Hashable, CustomStringConvertible {
  /// The kinds of error. Later releases may add more.
  public struct Code: RawRepresentable, Sendable, Hashable {
    /// The file cannot be opened, or is not a syncworker cache.
    public static let unreadable: Code = Code(rawValue: "unreadable")
    /// The file is damaged. The worker will rebuild it.
    public static let damaged: Code = Code(rawValue: "damaged")
    /// The request could not be left in the inbox.
    public static let notQueued: Code = Code(rawValue: "not_queued")
    /// No answer came in time. The request stays queued.
    public static let timedOut: Code = Code(rawValue: "timed_out")
    /// The worker knows no such list, source or entry.
    public static let notFound: Code = Code(rawValue: "not_found")
    /// The worker could not reach the origin, or the origin is in trouble.
    public static let connectivity: Code = Code(rawValue: "connectivity")
    /// The origin answered with something unusable.
    public static let invalidData: Code = Code(rawValue: "invalid_data")
    /// A quota, a server's pause or the limit on requests holds the worker back for now.
    public static let paused: Code = Code(rawValue: "paused")
    /// The worker failed for another reason.
    public static let failed: Code = Code(rawValue: "failed")

    /// The code's stable name.
    public let rawValue: String

    /// Makes a code from its name.
    public init(rawValue: String) { self.rawValue = rawValue }
  }

  /// The kind of error.
  public let code: Code
  /// What failed and why, for a person to read.
  public let description: String

  package init(_ code: Code, _ description: String) {
    self.code = code
    self.description = description
  }
}
