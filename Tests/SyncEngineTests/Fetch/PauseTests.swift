import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncStore
import Testing

@testable import SyncEngine

struct PauseTests {
  private let now = Date(timeIntervalSince1970: 1_000_000.5)
  private let host = Pause.Subject.host(origin: "https://example.com")
  private let url = Pause.Subject.url(cacheKey: "https://example.com/a", variant: "")

  private func pause(_ status: Int, _ headers: String = "", stops: Bool = true) -> Pause? {
    let response = Response(status: status, headers: Headers(lines: headers))
    return Pause(ofHost: host, after: response, reason: "", at: now)
      ?? Pause(ofURL: url, after: response, reason: "", pausesWhenGone: stops, at: now)
  }

  @Test func aResponsePausesItsHostOrItsURLOrNothing() {
    #expect([pause(429), pause(429, "Retry-After:5")].map(\.?.subject) == [host, host])
    #expect([pause(503, "Retry-After:5"), pause(410)].map(\.?.subject) == [url, url])
    #expect(
      [pause(503), pause(500, "Retry-After:5"), pause(410, stops: false)] == [nil, nil, nil])
    #expect(pause(429, "Retry-After:5")?.end == Date(unixSeconds: 1_000_006))
    #expect(pause(410)?.end == Date(unixSeconds: 1_086_401))
  }

  @Test(arguments: 1...50) func nothingGetsPastWhatAServerHasAskedFor(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let pauses = (1...4).map { _ in
      let cause: Pause.Cause = random.chance(0.5) ? .retryAfter : .backoff
      return Pause(host, cause: cause, end: now + .seconds(random.int(-9...9)), reason: "")
    }
    let regard = Pause.Regard(heedsBackoff: random.chance(0.5), heedsGone: false)
    let end = Pause.binding(among: pauses, regard: regard, at: now)?.end ?? now
    let heeded = pauses.filter { regard.heedsBackoff || $0.cause == .retryAfter }
    #expect(end == heeded.map(\.end).reduce(now, max))
  }

  @Test(arguments: 1...50) func aListIsNeverRetriedWhileItsPauseLasts(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let schedule = Schedule(every: .seconds(random.int(1...9000)), maxAge: .days(7))
    let end = now + .seconds(random.int(1...9000))
    let next = schedule.retryTime(
      after: Failure(.paused(until: end), ""), failures: random.int(1...30), attemptedAt: now,
      interval: schedule.every, jitter: random.fraction())
    let stored = Date(unixSeconds: next.unixSeconds)
    #expect(stored - schedule.slack >= end)
  }
}
