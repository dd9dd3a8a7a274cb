import FoundationEssentials
import SyncCore
import SyncStore

/// How far the clock is believed. One that is wrong must cost no data, in either direction.
enum ClockTrust: Equatable {
  /// Nothing has to be noted.
  case unchanged
  /// The present becomes the trusted time.
  case adopted
  /// It may be ahead, so only what had expired by this time is deleted.
  case doubted(since: Date)
  /// It has just been found to be behind the trusted time.
  case goneBack
  /// It is right now, and the stored times that lie ahead are wrong.
  case wasAhead
  /// The same, but a server has agreed with those times too. So their lifetimes stay.
  case staysBack
  /// It has leapt to the right time, and was behind for all that was stored after this.
  case wasBehind(after: Date)

  static let toleratedError = Duration.seconds(30)
  private static let longestUnconfirmedGap = Duration.days(1)
  /// A server on the same machine shares a wrong clock, as after a start without a battery.
  private static let waitAfterGoingBack = Duration.days(1)
  /// An idle run is to write nothing, most of the time.
  private static let timeBetweenNotes = Duration.hours(1)

  init(_ notes: ClockNotes, witness: ClockWitness, at now: Date) {
    guard let trusted = notes.trusted else {
      self = .adopted
      return
    }
    let isBehind = trusted > now + Self.toleratedError
    if witness == .server, isBehind || notes.wentBackAt != nil,
      let verdict = Self.afterGoingBack(notes, at: now)
    {
      self = verdict
    } else if isBehind {
      self = notes.wentBackAt ?? .distantFuture > now ? .goneBack : .unchanged
    } else {
      self = Self.goingOn(from: trusted, notes, witness: witness, at: now)
    }
  }

  /// For a clock that a server agrees with. Nil while it is too early to say.
  private static func afterGoingBack(_ notes: ClockNotes, at now: Date) -> ClockTrust? {
    guard let confirmed = notes.confirmed, confirmed > now + toleratedError else {
      return .wasAhead
    }
    return now.since(notes.wentBackAt ?? now) >= waitAfterGoingBack ? .staysBack : nil
  }

  private static func goingOn(
    from trusted: Date, _ notes: ClockNotes, witness: ClockWitness, at now: Date
  ) -> ClockTrust {
    let hasLeapt = now.since(trusted) > longestUnconfirmedGap
    if witness == .server {
      // The run that made the note had begun to store a little earlier.
      if hasLeapt, let time = notes.behindSince {
        return .wasBehind(after: time - timeBetweenNotes)
      }
      let isNoteDue = now.since(notes.confirmed ?? .distantPast) >= timeBetweenNotes
      return isNoteDue ? .adopted : .unchanged
    }
    if hasLeapt, witness != .user { return .doubted(since: trusted) }
    return now.since(trusted) >= timeBetweenNotes ? .adopted : .unchanged
  }
}

/// Who has said anything about the clock.
package enum ClockWitness: Sendable {
  case nobody
  /// By running `prune`.
  case user
  case server
  /// No server agrees, and one says that it is later.
  case serverAhead
}
