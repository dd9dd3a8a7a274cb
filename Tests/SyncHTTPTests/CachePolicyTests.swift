import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncHTTP
import Testing

struct CachePolicyTests {
  /// Sun, 09 Sep 2001 01:46:40 GMT.
  private let start = Date(unixSeconds: 1_000_000_000)

  private func policy(_ lines: String, status: Int = 200) -> CachePolicy {
    CachePolicy(
      status: status, headers: Headers(lines: lines), requestedAt: start, receivedAt: start)
  }

  @Test(arguments: [
    ("Cache-Control:max-age=60", 60), ("Cache-Control:MAX-AGE=\"60\"", 60),
    ("Cache-Control:max-age=-1", 0),
    ("Cache-Control:x=\"max-age=9\", max-age=1", 1), ("Cache-Control:max-age=60, no-cache", 0),
    ("Cache-Control:s-maxage=60", 0), ("Cache-Control:max-age=99999999999999999999", 1 << 31),
    ("Cache-Control:max-age=5\nExpires:Sun, 09 Sep 2001 01:47:40 GMT", 5),
    ("Expires:Sun, 09 Sep 2001 01:47:40 GMT", 60),
    ("Expires:Sunday, 09-Sep-01 01:47:40 GMT", 60), ("Expires:Sun Sep  9 01:47:40 2001", 60),
    ("Expires:0", 0),
    ("Expires:Sun, 09 Sep 01 01:47:40 GMT", 0), ("Expires:Sun 09 Sep 2001 01:47:40 GMT", 0),
    ("Expires:Sun, 09-Sep-2001 01:47:40 GMT", 0), ("Expires:Sun, 09 Sep 2001 01.47.40 GMT", 0),
    ("Expires:Sun, 09 Sep 2001 01:47:40 GMT\nDate:Sun, 09 Sep 2001 01:47:30 GMT", 10),
    ("Last-Modified:Sun, 09 Sep 2001 01:30:00 GMT", 100),
    ("Last-Modified:Mon, 01 Jan 1990 00:00:00 GMT", 86400),
  ])
  func lifetime(_ lines: String, seconds: Int) { #expect(policy(lines).lifetime == seconds) }

  @Test(arguments: [
    ("Age:30", 40), ("Age:30, 0", 40), ("Age:-3", 10), ("Age:1.5", 10),
    ("Date:Sun, 09 Sep 2001 01:46:00 GMT", 50),
  ])
  func age(_ lines: String, seconds: Int) {
    #expect(policy(lines).age(at: start + .seconds(10)) == seconds)
  }

  @Test(arguments: [
    ("max-age=60", "", 59, CachePolicy.Decision.serve), ("max-age=60", "", 60, .revalidate),
    ("max-age=60", "no-cache", 1, .revalidate), ("max-age=60", "max-age=5", 6, .revalidate),
    ("max-age=60", "min-fresh=30", 31, .revalidate), ("max-age=60", "max-stale=10", 70, .serve),
    ("max-age=60, must-revalidate", "max-stale", 70, .revalidate),
    ("max-age=60", "", -100, .revalidate),
    ("max-age=1, stale-while-revalidate=9", "", 9, .serveThenRevalidate),
    ("max-age=1, stale-while-revalidate=9", "", 10, .revalidate),
  ])
  func decision(response: String, request: String, age: Int, expected: CachePolicy.Decision) {
    let asked = Headers(lines: "Cache-Control:" + request)
    #expect(
      policy("Cache-Control:" + response).decision(for: asked, at: start + .seconds(age))
        == expected)
  }

  @Test(arguments: [
    (200, "", true), (200, "Cache-Control:private", true), (200, "Cache-Control:no-store", false),
    (200, "Vary:a, *", false),
    (206, "Cache-Control:max-age=9", false), (302, "", false),
    (302, "Cache-Control:max-age=9", true),
    (200, "Cache-Control:no-store, must-understand", true),
    (599, "Cache-Control:max-age=9, no-store, must-understand", false),
  ])
  func storability(status: Int, lines: String, expected: Bool) {
    #expect(policy(lines, status: status).isStorable(for: Headers()) == expected)
  }

  @Test(arguments: [
    ("max-age=1", true), ("no-cache", false), ("must-revalidate", false),
    ("stale-if-error=99", false),
    ("stale-if-error=100", true),
  ])
  func standsInForAnError(_ control: String, expected: Bool) {
    #expect(
      policy("Cache-Control:" + control).mayReplaceError(for: Headers(), at: start + .seconds(100))
        == expected)
  }

  @Test(arguments: [302, 303, 307]) func aTemporaryRedirectIsKeptOnlyAsAFallback(status: Int) {
    let redirect = policy(
      "Location:/b\nETag:1\nLast-Modified:Mon, 01 Jan 1990 00:00:00 GMT", status: status)
    #expect(redirect.isStorable(for: Headers()))
    #expect(redirect.mayReplaceError(for: Headers(), at: start))
    #expect(
      redirect.decision(for: Headers(lines: "Cache-Control:max-stale"), at: start) == .revalidate)
    #expect(redirect.conditions == Headers())
    #expect(
      !policy("Location:/b\nCache-Control:no-store", status: status).isStorable(for: Headers()))
  }

  @Test func keepsNeitherCookiesNorHopByHopFields() {
    #expect(
      policy("Set-Cookie:a\nConnection:X-Hop\nX-Hop:1\nX-Kept:2").storableHeaders.lines
        == "X-Kept:2")
  }

  @Test func aConfirmationUpdatesAllButWhatDescribesTheBody() {
    let updated = policy("Content-Length:5\nX-A:old\nX-B:kept\nAge:9").updated(
      by: policy("Content-Length:0\nX-A:new", status: 304))
    #expect(updated.headers.lines == "Content-Length:5\nX-B:kept\nX-A:new")
    #expect(updated.status == 200)
  }

  @Test(arguments: [
    ("Foo:1,2", "Foo:1\nFoo:2", true), ("Foo:1", "Foo:2", false), ("Foo:", "", false),
    ("Other:1", "Other:2", true),
    ("Accept-Language:en, fr", "Accept-Language:FR,en", true),
    ("Accept-Language:de", "Accept-Language:en;q=0.5, de", true),
  ])
  func variants(_ first: String, _ second: String, match: Bool) {
    let vary = Vary(response: Headers(lines: "Vary:foo, Accept-Language\nContent-Language:de"))
    #expect(
      (vary.selection(of: Headers(lines: first)) == vary.selection(of: Headers(lines: second)))
        == match)
  }

  @Test(arguments: 1...50) func aResponseThatHasGoneStaleNeverTurnsFresh(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let policy = policy("Cache-Control:max-age=\(random.int(0...99))\nAge:\(random.int(0...50))")
    let served = (0...100).map {
      policy.decision(for: Headers(), at: start + .seconds($0)) == .serve
    }
    #expect(!served.drop { $0 }.contains(true))
    #expect(served.last == false)
  }

  @Test(arguments: [
    ("120", 120), ("Sun, 09 Sep 2001 01:47:40 GMT", 60), ("99999999999", 86400), ("-5", nil),
    ("soon", nil),
  ])
  func retryAfterIsBounded(_ value: String, seconds: Int?) {
    #expect(
      Response(status: 429, headers: Headers(lines: "Retry-After:" + value)).retryAfter(now: start)?
        .wholeSeconds
        == seconds)
  }
}
