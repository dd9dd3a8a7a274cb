import FoundationEssentials
import SyncCore
import SyncHTTP
import Synchronization

/// What servers' `Date` headers have lately said of our clock.
final class ServerClocks: Sendable {
  private static let tolerance = Duration.hours(1)
  private static let timeBetweenLooks = Duration.minutes(1)

  /// What our clock showed when a server last agreed with it, and when one was last ahead of it.
  private let last = Mutex((agreed: Date.distantPast, ahead: Date.distantPast))

  @Sendable func witness(at now: Date) -> ClockWitness {
    let (agreed, ahead) = last.withLock { $0 }
    if Self.distance(agreed, now) <= Self.tolerance { return .server }
    return Self.distance(ahead, now) <= Self.tolerance ? .serverAhead : .nobody
  }

  func note(_ response: Response, at now: Date) {
    guard Self.distance(last.withLock { $0.agreed }, now) > Self.timeBetweenLooks,
      let date = response.headers["Date"].flatMap(HTTPDate.lenient)
    else { return }
    // A cache on the way keeps the date, and says how old it is.
    let age = response.headers["Age"].flatMap { UInt32($0) } ?? 0
    let serverTime = date + .seconds(age)
    if Self.distance(serverTime, now) <= Self.tolerance {
      last.withLock { $0.agreed = now }
    } else if serverTime > now {
      last.withLock { $0.ahead = now }
    }
  }

  private static func distance(_ one: Date, _ other: Date) -> Duration {
    max(one.since(other), other.since(one))
  }
}
