import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// Whom a server's limit holds back.
struct CredentialLimitTests {
  private static let spent = ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "7200"]

  let rig: Rig

  init() async throws {
    rig = try await Rig()
    func source(_ name: String, _ headers: JSON) -> JSON {
      rig.sandbox.api(name, ["headers": headers, "every": "10m"])
    }
    for name in ["work", "work2", "home", "key", "open"] { rig.sandbox.offer(name, "1") }
    try rig.sandbox.configure([
      "work": source("work", ["Authorization": "Bearer work-token"]),
      "work2": source("work2", ["Authorization": "Bearer work-token", "X-Version": "2"]),
      "home": source("home", ["Authorization": "Bearer home-token"]),
      "key": rig.sandbox.source("json", "/key?api_key=url-token", ["every": "10m"]),
      "open": source("open", ["X-Api-Version": "2", "Referer": "https://example.com/"]),
    ])
  }

  @Test(arguments: [
    ("work", Reply("", status: 403, headers: spent), "home key open"),
    ("work", Reply("", status: 429, headers: ["Retry-After": "7200"]), "home key open"),
    ("key", Reply("", status: 429, headers: spent), "home open work work2"),
    ("open", Reply("", status: 403, headers: spent), "home key work work2"),
    ("open", Reply("", status: 429, headers: ["Retry-After": "7200"]), ""),
  ])
  func aLimitPausesThoseWhoHaveSpentIt(spender: String, refusal: Reply, others: String) async throws
  {
    rig.origin.route("/\(spender)", reply: refusal)
    try await rig.cron()
    rig.statuses()
    try await rig.cron(after: .minutes(30))
    #expect(rig.origin.takeRequests().map { String($0.path.dropFirst()) }.sorted() == others.words)
    #expect(try await !rig.sandbox.stores("-token"))
  }

  @Test(arguments: [
    ("You have exceeded a secondary rate limit", 1), ("Acme Corporate Limited says no", 12),
  ])
  func a403ThatNamesALimitStopsTheRequestsInOneLine(message: String, requests: Int) async throws {
    rig.origin.route("/r", reply: Reply(#"{"message": "\#(message)"}"#, status: 403))
    let urls = JSON.object(
      (1...12).map { JSON.Member("r\($0)", "\(rig.origin.url)/r?n=\($0)".json) })
    try rig.sandbox.configure(["gh": ["type": "json", "urls": urls, "connections": 1] as JSON])
    let report = try await rig.once()
    #expect(rig.statuses().count == requests && report.failures.count == 1)
    #expect(report.complaints.contains("and 9 more: HTTP 403"))
  }
}
