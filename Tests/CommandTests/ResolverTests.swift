import CSyncCurl
import Glibc
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

@Suite(
  .enabled(
    if: curl_version_info(CURLVERSION_FIRST).pointee.version_num >= 0x07_57_00, "needs libcurl 7.87"
  ))
struct ResolverTests {
  let sandbox: Sandbox
  let environment: [String: String]
  let hangingURLs = (1...30).map { "http://hang\($0).test/" }

  init() async throws {
    sandbox = try Sandbox()
    environment = try await sandbox.preloading("resolver")
  }

  private var healthySource: JSON {
    sandbox.hackerNews([
      "base_url": sandbox.origin.url.replacing("127.0.0.1", with: "healthy.test") + "/v0"
    ])
  }

  @Test func namesThatNeverResolveHoldUpNeitherAnotherSourceNorAStop() async throws {
    let hanging: JSON = ["type": "urls", "urls": hangingURLs, "timeout": "1h"]
    try sandbox.configure(["hanging": hanging, "hn": healthySource])
    let daemon = try Child(["syncworker", "run"], in: sandbox, environment: environment)
    try await eventually { Set(daemon.output.words).count == hangingURLs.count }
    try await eventually { try sandbox.ids() == (1...30).ids }
    daemon.signal(SIGTERM)
    #expect(try await daemon.finish().code == 0)
  }

  @Test func aNameWithOnlyAnIPv4AnswerIsUsed() async throws {
    try sandbox.configure(["hn": healthySource])
    let result = try await sandbox.run("syncworker", "once", "--quiet", environment: environment)
    #expect(result.errors == "")
    #expect(try sandbox.ids() == (1...30).ids)
  }

  @Test func aRunEndsAtItsTimeout() async throws {
    try sandbox.configure([
      "hanging": ["type": "urls", "urls": hangingURLs, "timeout": "1s"] as JSON
    ])
    let result = try await sandbox.run("syncworker", "once", environment: environment)
    #expect(result.code == 1)
    #expect(result.errors.contains("timed out after 1s"))
  }

  /// Behind a proxy, the worker looks the name of a link up by itself.
  @Test func aRunBehindAProxyEndsAtItsTimeout() async throws {
    sandbox.origin.route(
      "http://a.test/", reply: Reply("", status: 302, headers: ["Location": "http://hang.test/"]))
    try sandbox.configure([
      "api": ["type": "urls", "urls": ["http://a.test/"], "timeout": "3s"] as JSON
    ])
    let proxied = environment.merging(["http_proxy": sandbox.origin.url]) { $1 }
    let result = try await sandbox.run("syncworker", "once", environment: proxied)
    #expect(result.output.contains("hang.test"))
    #expect(result.errors.contains("timed out after 3s"))
  }
}
