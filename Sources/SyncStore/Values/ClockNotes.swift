import FoundationEssentials

/// What a cache knows of the clock under which it was written.
package struct ClockNotes: Sendable {
  /// The latest time that is believed to have come. Lifetimes count from it while the clock is
  /// behind. It lags by up to an hour.
  package var trusted: Date?
  /// The latest one that a server has agreed with. It lags as much.
  package var confirmed: Date?
  /// What the clock showed when it had gone back. Set while stored times may lie in the future.
  package var wentBackAt: Date?
  /// What it showed when a server first said that it is later. Set until one agrees.
  package var behindSince: Date?

  package init(trusted: Date?, confirmed: Date?, wentBackAt: Date?, behindSince: Date? = nil) {
    self.behindSince = behindSince
    self.trusted = trusted
    self.confirmed = confirmed
    self.wentBackAt = wentBackAt
  }
}
