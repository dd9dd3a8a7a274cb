import FoundationEssentials
import SyncCore
import SyncStore

/// Keeps the requests to the config's `hosts` apart. Each turn is in the store before its request
/// leaves, so the spacing holds across runs and processes.
@Loop final class HostTurns {
  private let queues = KeyedSemaphore<String>()
  /// By the rules' names. These serve a session that has no store.
  private var lastTurns: [String: Date] = [:]

  /// Waits for a turn, and takes it. Only a session that has yet to begin gives up, if its turn is
  /// further off than its timeout. `checkPauses` is called before each try.
  func take(
    under rule: HostRules.Rule, in session: FetchSession, checkPauses: () throws -> Void
  ) async throws {
    let clock = session.clock
    let start = clock.now
    try await queues.withTurn(rule.name, limit: 1) {
      try checkPauses()
      while let turn = try await takeIfDue(under: rule, in: session) {
        let isNear = turn.isWorthWaitingFor(
          since: start, timeout: session.policy.timeout, at: clock.now)
        guard isNear || session.hasBegun else {
          session.wasPutOff = true
          throw turn.failure
        }
        try await clock.sleep(until: turn.time)
        try checkPauses()
      }
    }
    session.noteTurn()
  }

  /// Lets the interval count from a reply. A request that had to connect first has reached the
  /// server later than it left, and the next one would seem early.
  func noteReply(under rule: HostRules.Rule, in session: FetchSession) async throws {
    let clock = session.clock
    lastTurns[rule.name] = clock.now
    try await session.write { try $0.turns.setLastTurn(of: rule.name, to: clock.now) }
  }

  /// Returns the turn if it is still to come.
  private func takeIfDue(under rule: HostRules.Rule, in session: FetchSession) async throws -> Turn?
  {
    let clock = session.clock
    let known = Turn(under: rule, after: lastTurns[rule.name], at: clock.now)
    if known.time > clock.now { return known }
    let stored = try await session.write { tables -> Turn? in
      let now = clock.now
      let turn = Turn(under: rule, after: try tables.turns.lastTurn(of: rule.name), at: now)
      if turn.time > now { return turn }
      try tables.turns.setLastTurn(of: rule.name, to: now)
      return nil
    }
    if let turn = stored ?? nil { return turn }
    lastTurns[rule.name] = clock.now
    return nil
  }
}
