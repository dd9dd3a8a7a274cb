import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncEngine

struct ReportTests {
  @Test func aSpentQuotaIsOneLineAndIsNewsOnce() async throws {
    let rig = try await Rig()
    let channels = rig.origin.youTube.withLock { youTube in
      (1...12).map { youTube.addChannel("@c\($0)", uploads: 1) }
    }
    try rig.sandbox.configure([
      "yt": rig.sandbox.youTube(["channels": channels, "daily_quota": 2]),
      "blog": rig.sandbox.source("feed", "/missing"),
    ])
    let report = try await rig.once()
    #expect(report.failures.count == 2)
    #expect(report.complaints.contains("and 9 more: the daily_quota of 2 units is spent"))

    var announced = AnnouncedPauses()
    let times = [rig.clock.now, rig.clock.now, rig.clock.now + .days(2)]
    #expect(times.map { announced.news(in: report, at: $0).failures.count } == [2, 1, 2])
  }

  @Test func oneCauseIsOneLineWhateverItsParticulars() {
    let causes: [(Failure.Kind, String)] = [
      (.unreachable, "connection failed: Could not resolve host: a.example"),
      (.refused, "HTTP 404 Not Found"), (.unavailable, "HTTP 502"), (.unavailable, "HTTP 503"),
      (.unreachable, "connection failed: Could not resolve host: b.example"),
      (.refused, "HTTP 404 Not Found"),
    ]
    let outcomes = zip("a b c d e f".words, causes).map {
      Outcome(subject: $0, failure: Failure($1.0, $1.1))
    }
    #expect(
      Report(outcomes: outcomes).failures.map(\.description) == [
        "a, e: connection failed: Could not resolve host: a.example (for a, and the like for the rest)",
        "b, f: HTTP 404 Not Found", "c: HTTP 502", "d: HTTP 503",
      ])
  }

  @Test func oneLineSaysWhoseParticularsItHas() {
    let pauses = [60, 80_000].map { seconds in
      let end = Date(unixSeconds: seconds)
      return Failure(.paused(until: end), "HTTP 429; paused until \(end.timestamp)")
    }
    let refusals = ["a1", "b2"].map { Failure(.refused, "HTTP 401: request \($0)") }
    let outcomes = zip("a b c d".words, pauses + refusals).map { Outcome(subject: $0, failure: $1) }
    #expect(
      Report(outcomes: outcomes).failures.map(\.description) == [
        "a, b: HTTP 429; paused until 1970-01-01T22:13:20Z (for b, and the like for the rest)",
        "c, d: HTTP 401: request a1 (for c, and the like for the rest)",
      ])
  }

  @Test func cronHearsOfAFailureWhenItBeginsAndThenOnceADay() async throws {
    let rig = try await Rig()
    try rig.sandbox.configure(["a": rig.sandbox.api("a")])
    let steps = [
      (500, 2, true), (502, 2, false), (500, 20, false), (500, 2, true), (404, 2, true),
      (200, 2, false), (404, 2, true),
    ]
    for (status, hours, isNews) in steps {
      rig.origin.route("/a", reply: Reply("[]", status: status))
      let report = try await rig.cron(after: .hours(hours))
      #expect(report.failures.isEmpty == (status == 200))
      #expect(try await rig.makeWorker().news(in: report).failures.isEmpty != isNews)
    }
  }
}
