import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncStore

/// Answers "when may this request go?", for pauses, the config's `hosts` and quota alike.
///
/// All three are in the store, so they hold across runs and processes. A request's turn and its unit
/// of quota are written before it leaves, so that a kill cannot lose them.
@Loop final class Gate {
  private struct EarnedPause {
    let pause: Pause
    let earnedAt: FetchNumber
  }

  let clock: WallClock
  /// By the rules' names: the lists that wait for their first request.
  var lines: [String: FairShare] = [:]
  private let turns = KeyedSemaphore<String>()
  /// By the rules' names. These serve a session that has no store.
  private var lastTurns: [String: Date] = [:]
  /// Those of this process hold at once, also while the store is still writing them.
  private var earnedPauses: [Pause.Subject: EarnedPause] = [:]

  init(clock: WallClock) {
    self.clock = clock
  }

  // MARK: Before a request

  /// Waits until the request may go, or throws a failure that says until when it may not. Returns
  /// the time at which a unit of quota was charged for it.
  func admit(_ call: Call) async throws -> Date? {
    let stored = call.session.hasStoredPauses ? try await storedPauses(on: call) : []
    try await liftGone(among: stored, for: call)
    // A pause may begin during any wait, and the request then starts over.
    while true {
      if !stored.isEmpty || !earnedPauses.isEmpty { try await waitOut(stored, for: call) }
      if let rule = call.rule, try await !takeTurn(for: call, under: rule) { continue }
      let chargedAt = call.quota == nil ? nil : try await charge(call)
      guard isNewlyPaused(call) else { return chargedAt }
      if let chargedAt { try await refund(call, chargedAt: chargedAt, asNotModified: false) }
    }
  }

  /// A request by hand finds out anew whether its URL is gone.
  private func liftGone(among stored: [Pause], for call: Call) async throws {
    guard call.session.policy.ignoresBackoff else { return }
    for pause in stored where pause.cause == .gone {
      try await call.session.write { try $0.pauses.liftGone(on: pause.subject) }
    }
  }

  private func charge(_ call: Call) async throws -> Date {
    let now = clock.now
    try await call.session.write { [quota = call.quota] in try quota?.charge(in: $0, at: now) }
    return now
  }

  private func isNewlyPaused(_ call: Call) -> Bool {
    !earnedPauses.isEmpty && bindingPause(among: [], on: call) != nil
  }

  private func storedPauses(on call: Call) async throws -> [Pause] {
    try await call.session.read { [subjects = call.subjects, now = clock.now] tables in
      try subjects.compactMap { try tables.pauses.pause(on: $0, at: now) }
    } ?? []
  }

  /// Throws for a pause that is not worth waiting for.
  private func waitOut(_ stored: [Pause], for call: Call) async throws {
    while let pause = bindingPause(among: stored, on: call) {
      guard isWorthWaiting(until: pause.end, on: call) else { throw pause.failure }
      try await clock.sleep(until: pause.end)
    }
  }

  private func bindingPause(among stored: [Pause], on call: Call) -> Pause? {
    let earned = call.subjects.compactMap { earnedPauses[$0] }
    // No job ignores a backoff that has begun while it was running.
    let isAnyNew = earned.contains { $0.earnedAt > call.session.firstFetch }
    let regard = Pause.Regard(
      heedsBackoff: isAnyNew || !call.session.policy.ignoresBackoff,
      heedsGone: call.fetch.pausesWhenGone && !call.session.policy.ignoresBackoff)
    return Pause.binding(among: stored + earned.map(\.pause), regard: regard, at: clock.now)
  }

  /// A job waits out what its own success has earned, or under a limit of one request a second it
  /// would never get to its second page. On a host where requests wait in any case, it waits out any
  /// pause that this process has earned there. Either has to end within its timeout; and one that has
  /// begun would have waited an interval for its next turn anyway.
  private func isWorthWaiting(until end: Date, on call: Call) -> Bool {
    let session = call.session
    let origin = call.request.url.origin
    let isOwnReset = session.limitResets[origin].map { end <= $0 } ?? false
    let isOfHost = call.hostSubjects.compactMap { earnedPauses[$0] }.contains {
      end <= $0.pause.end
    }
    let interval = session.hasBegun ? call.rule?.interval : nil
    let isNear = end.since(clock.now) <= session.policy.timeout + (interval ?? .zero)
    return isNear && (isOwnReset || (isOfHost && call.rule != nil))
  }

  /// Returns false if a pause begins first. Only a session that has yet to begin gives up, if its turn
  /// is further off than its timeout.
  private func takeTurn(for call: Call, under rule: HostRules.Rule) async throws -> Bool {
    let session = call.session
    let start = clock.now
    return try await turns.withTurn(rule.name, limit: 1) {
      while !isNewlyPaused(call) {
        guard let turn = try await takeTurnIfDue(under: rule, in: session) else {
          session.noteTurn()
          return true
        }
        let isNear = turn.isWorthWaitingFor(
          since: start, timeout: session.policy.timeout, at: clock.now)
        guard isNear || session.hasBegun else { throw turn.failure }
        try await clock.sleep(until: turn.time)
      }
      return false
    }
  }

  /// Returns the turn if it is still to come.
  private func takeTurnIfDue(under rule: HostRules.Rule, in session: FetchSession) async throws
    -> Turn?
  {
    let known = Turn(under: rule, after: lastTurns[rule.name], at: clock.now)
    if known.time > clock.now { return known }
    let stored = try await session.write { [clock] tables -> Turn? in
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

  // MARK: After a request

  /// Takes back the unit of one that was answered 304, or that never left.
  func refund(_ call: Call, chargedAt: Date, asNotModified: Bool) async throws {
    try await call.session.write { [quota = call.quota] in
      try quota?.refund(chargedAt: chargedAt, asNotModified: asNotModified, in: $0)
    }
  }

  /// Saves whatever a response means for later requests. Returns what an error means for this one.
  func learn(from response: Response, to call: Call) async throws -> Failure? {
    let session = call.session
    var failure = HTTPStatus.isError(response.status) ? call.fetch.explain(response) : nil
    if failure?.kind == .quotaSpent, let quota = session.policy.quota {
      let now = clock.now
      failure = try await session.write { try quota.exhaust(in: $0, at: now) } ?? failure
    } else {
      let earned = pauses(earnedBy: response, meaning: failure, to: call)
      for pause in earned { hold(pause) }
      for pause in earned { try await session.save(pause) }
      // Our own caution leaves the failure as it is.
      let binding = earned.filter { $0.cause != .backoff }.max { $0.end < $1.end }
      // So does a limit that was used up by a request for something that is not there.
      let isAnswered = failure?.kind == .missing && response.status != HTTPStatus.forbidden
      if failure != nil, !isAnswered, let binding { failure = binding.failure }
    }
    // The interval counts from the reply. A request that had to connect first has reached the server
    // later than it left, and the next one would seem early.
    if let rule = call.rule, call.request.stream == nil {
      lastTurns[rule.name] = clock.now
      try await session.write { [clock] in try $0.turns.setLastTurn(of: rule.name, to: clock.now) }
    }
    return failure
  }

  /// The store's copies are not affected.
  func forgetPauses(endedBy time: Date) {
    earnedPauses = earnedPauses.filter { $0.value.pause.end > time }
  }

  /// `failure` is nil for a success.
  private func pauses(earnedBy response: Response, meaning failure: Failure?, to call: Call)
    -> [Pause]
  {
    let now = clock.now
    let reason = failure.map {
      Secrets.scrub($0.description, of: call.session.policy.secrets + call.fetch.url.randomParts)
    }
    let ofHost = Pause(
      ofHost: call.host(after: response), after: response, reason: reason ?? "", at: now)
    let ofURL = reason.flatMap { reason in
      Pause(
        ofURL: call.url, after: response, reason: reason, pausesWhenGone: call.fetch.pausesWhenGone,
        at: now)
    }
    if failure == nil, let reset = ofHost?.end {
      call.session.limitResets[call.request.url.origin] = reset
    }
    return [ofHost, ofURL].compactMap { $0 }
  }

  /// A URL that is gone is left to the store, where it can be lifted.
  private func hold(_ pause: Pause) {
    let earlier = earnedPauses[pause.subject]?.pause
    guard pause.cause != .gone, earlier.map({ pause.replaces($0, at: clock.now) }) ?? true else {
      return
    }
    earnedPauses[pause.subject] = EarnedPause(pause: pause, earnedAt: .next())
  }
}
