import FoundationEssentials
import Glibc

/// What went wrong, in words for the user, with a kind for the code that decides what comes next.
package struct Failure: Error, Sendable, Equatable, CustomStringConvertible {
  package enum Kind: Sendable, Equatable {
    /// A mistake in the command line or the config.
    case usage
    /// The cache cannot be opened or written.
    case cache
    /// The thing that was asked for does not exist.
    case missing
    /// No request left this machine.
    case unreachable
    /// The origin was asked, and broke off or reported trouble of its own.
    case unavailable
    /// The origin, or one of our guards, said no.
    case refused
    /// The origin answered with something unusable.
    case invalidData
    /// The origin says that the day's quota is spent.
    case quotaSpent
    /// Nothing may be asked before this time.
    case paused(until: Date)
    /// The origin says that it will never have the thing again.
    case gone
    /// A list is left out, to stay within `max_size`.
    case noRoom
    case cancelled
  }

  package var kind: Kind
  package var description: String

  package init(_ kind: Kind, _ description: String) {
    self.kind = kind
    self.description = description
  }

  package init(_ error: any Error) {
    switch error {
    case let failure as Failure: self = failure
    case is CancellationError: self.init(.cancelled, "cancelled")
    default: self.init(.cache, "\(error)")
    }
  }

  /// Whether trying again soon may help.
  package var isTransient: Bool { kind == .unreachable || kind == .unavailable || kind == .cache }

  package var pausedUntil: Date? {
    if case .paused(let until) = kind { until } else { nil }
  }

  package var isPause: Bool { pausedUntil != nil }

  package static func invalidData(_ reason: String) -> Failure {
    Failure(.invalidData, "invalid data: \(reason)")
  }

  /// The failure of the system call that has just returned.
  package static func system(_ kind: Kind, _ action: @autoclosure () -> String) -> Failure {
    let code = errno
    return Failure(kind, "cannot \(action()): \(String(cString: strerror(code)))")
  }

  package func prefixed(_ subject: String) -> Failure {
    Failure(kind, "\(subject): \(description)")
  }
}
