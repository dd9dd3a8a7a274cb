/// The worker's reply to a request.
package struct Answer: Sendable, Equatable {
  package var error: CacheError?
  /// The figures that `syncworker once` prints.
  package var summary: String

  package init(error: CacheError? = nil, summary: String = "") {
    self.error = error
    self.summary = summary
  }
}
