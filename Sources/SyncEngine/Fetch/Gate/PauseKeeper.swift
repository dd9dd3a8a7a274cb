import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncStore

/// Finds the pauses that responses earn, and holds requests back by them.
@Loop final class PauseKeeper {
  private let clock: WallClock
  private var recent = RecentPauses()

  init(clock: WallClock) {
    self.clock = clock
  }

  /// Throws if a pause in the store holds a request back.
  func checkStored(for call: Call) async throws {
    let stored = try await call.session.storedPauses(on: call.subjects)
    try check(stored, for: call, heedsBackoff: !call.session.policy.ignoresBackoff)
  }

  /// Throws if a pause that this process has earned does.
  func checkRecent(for call: Call) throws {
    guard !recent.isEmpty else { return }
    let session = call.session
    let all = recent.pauses(on: call.subjects)
    try check(all, for: call, heedsBackoff: !session.policy.ignoresBackoff)
    // No job ignores a backoff that has begun while it was running.
    let new = recent.pauses(on: call.subjects, earnedAfter: session.firstFetch)
    try check(new, for: call, heedsBackoff: true)
  }

  /// These hold from now on, and are still to be saved. `failure` is nil for a success.
  func earned(by response: Response, meaning failure: Failure?, to call: Call) -> [Pause] {
    let now = clock.now
    let reason = failure.map { failure in
      Secrets.scrub(
        failure.description, of: call.session.policy.secrets + call.fetch.url.randomParts)
    }
    let ofHost = Pause(ofHost: call.host, after: response, reason: reason ?? "", at: now)
    let ofURL = reason.flatMap { reason in
      Pause(
        ofURL: call.url, after: response, reason: reason, stopsWhenGone: call.fetch.stopsWhenGone,
        at: now)
    }
    if failure == nil, let reset = ofHost?.end.date {
      call.session.limitResets[call.request.url.origin] = reset
    }
    let pauses = [ofHost, ofURL].compactMap { $0 }
    for pause in pauses { recent.add(pause, at: now) }
    return pauses
  }

  func forgetEnded() {
    recent.removeEnded(at: clock.now)
  }

  /// For when the clock has gone back. The store's copies keep their length.
  func forgetAll() {
    recent = RecentPauses()
  }

  /// The end of a pause that has held a request back, if that is near and to be waited for.
  ///
  /// A job waits out what its own success has earned, or under a limit of one request a second it
  /// would never get to its second page. On a host where requests wait in any case, it waits out
  /// any pause of that host.
  func endToWaitFor(after failure: Failure, of call: Call) -> Date? {
    guard let end = failure.pausedUntil?.date else { return nil }
    let session = call.session
    let origin = call.request.url.origin
    let isOwnReset = session.limitResets[origin].map { end <= $0 } ?? false
    let isPauseOfHost = recent.pauses(on: [.host(origin: origin)]).contains { .at(end) <= $0.end }
    guard isOwnReset || (isPauseOfHost && call.rule != nil) else { return nil }
    // One that has begun would have waited an interval for its next turn anyway.
    let interval = session.hasBegun ? call.rule?.interval : nil
    return end.since(clock.now) <= session.policy.timeout + (interval ?? .zero) ? end : nil
  }

  private func check(_ pauses: [Pause], for call: Call, heedsBackoff: Bool) throws {
    let regard = Pause.Regard(heedsBackoff: heedsBackoff, heedsGone: call.fetch.stopsWhenGone)
    if let pause = Pause.binding(among: pauses, regard: regard, at: clock.now) {
      throw pause.failure
    }
  }
}
