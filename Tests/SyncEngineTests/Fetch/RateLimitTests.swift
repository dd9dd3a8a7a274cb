import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncStore
import Testing

@testable import SyncEngine

struct RateLimitTests {
  /// 2001-09-09T01:46:40Z.
  private let now = Date(unixSeconds: 1_000_000_000)

  private func pause(_ status: Int, _ headers: String) -> Pause? {
    let response = Response(status: status, headers: Headers(lines: headers))
    return Pause(ofHost: .host(origin: "https://a"), after: response, reason: "", at: now)
  }

  private func seconds(_ status: Int, _ headers: String) -> Int? {
    pause(status, headers)?.end.since(now).wholeSeconds
  }

  @Test(
    arguments: [
      ("600", 600), ("0.3", 1), ("1000000600", 600), ("1000000600000", 600),
      ("2001-09-09T01:56:40Z", 600), ("2001-09-09T01:56:39.5Z", 600),
      ("Sun, 09 Sep 2001 01:56:40 GMT", 600), ("999999999", 86400), ("4000000000", 86400),
      ("0", nil), ("2001-09-09T01:00:00Z", nil), ("soon", 60), ("-5", 60), ("1e999", 60),
      ("nan", 60),
    ] as [(String, Int?)])
  func aResetIsReadInAnyFormAndBounded(reset: String, wait: Int?) {
    #expect(seconds(200, "X-RateLimit-Remaining:0\nX-RateLimit-Reset:\(reset)") == wait)
  }

  @Test func onlyALimitThatIsSpentCounts() {
    #expect(seconds(304, "ratelimit-remaining:0.0\nratelimit-reset:5") == 5)
    #expect(seconds(200, "X-RateLimit-Remaining:0, 90\nX-RateLimit-Reset:1, 5000") == 1)
    #expect(seconds(200, "X-RateLimit-Remaining:1\nX-RateLimit-Reset:600") == nil)
    #expect(seconds(403, "X-RateLimit-Remaining:none\nX-RateLimit-Reset:600") == nil)
    #expect(seconds(403, "") == nil)
  }

  @Test(
    arguments: [
      (#""default";r=0;t=50"#, 50),
      (#""hour";r=7;t=9, "a;r=0";r=3, "day"; r=0; t=70;pk=:YQ==:"#, 70),
      (#""default";r=0"#, 60), (#""default";r=1;t=50"#, nil),
      ("limit=100, remaining=0, reset=50", 50), ("Reset=50,Remaining=0", 50),
      ("limit=100, remaining=10, reset=0", nil), ("0", nil),
    ] as [(String, Int?)])
  func theStandardHeaderIsReadInBothForms(value: String, wait: Int?) {
    #expect(seconds(200, "RateLimit:\(value)") == wait)
  }

  @Test(arguments: [
    (#"{"message":"You have exceeded a secondary rate limit."}"#, true),
    (#"{"error":{"errors":[{"reason":"userRateLimitExceeded"}]}}"#, true),
    (#"{"code":"RATE_LIMITED"}"#, true), ("<h1>Too Many Requests</h1>", true),
    (#"{"message":"Resource not accessible by personal access token"}"#, false),
  ])
  func a403ThatNamesARateLimitCountsAsA429(body: String, isLimit: Bool) {
    let response = Response(status: 403, body: Array(body.utf8))
    let pause = Pause(ofHost: .host(origin: "https://a"), after: response, reason: "", at: now)
    #expect((pause != nil) == isLimit && response.failure.isTransient == isLimit)
  }

  @Test func aTimeCountsFromTheServersClock() {
    let headers = "RateLimit-Remaining:0\nRateLimit-Reset:1000003660\nDate:"
    #expect(seconds(429, headers + "Sun, 09 Sep 2001 02:46:40 GMT") == 60)
  }

  @Test(arguments: 1...50) func theLaterOfTwoTimesCounts(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let retryAfter = random.int(1...100_000)
    let reset = random.int(1...100_000)
    let headers = "Retry-After:\(retryAfter)\nRateLimit-Remaining:0\nRateLimit-Reset:\(reset)"
    let status = random.chance(0.5) ? 403 : 429
    #expect(seconds(status, headers) == min(max(retryAfter, reset), 86400))
    #expect(pause(status, headers)?.cause == .retryAfter)
  }
}
