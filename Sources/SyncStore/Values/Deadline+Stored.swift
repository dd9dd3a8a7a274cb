import FoundationEssentials
import SyncCore

extension Deadline {
  /// Readers take a time that is more than a year away for "stopped".
  private static let storedNever = Duration.days(3650)

  func storedTime(at now: Date) -> Date {
    date ?? now + Self.storedNever
  }
}
