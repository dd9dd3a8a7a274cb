import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct NetworkTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test func certificatesAreVerified() async throws {
    try await sandbox.makeCertificate(for: "127.0.0.1")
    let server = try Child(
      "openssl s_server -accept 127.0.0.1:0 -key key.pem -cert cert.pem -www".words, in: sandbox)
    try await eventually { server.output.contains("ACCEPT 127") }
    let url = "https://" + (server.output.words.last ?? "")
    let refused = try await sandbox.run("syncworker", "get", url)
    #expect(refused.code == 1 && refused.errors.contains("certificate"))
    for name in ["SSL_CERT_FILE", "CURL_CA_BUNDLE"] {
      #expect(
        try await sandbox.run("syncworker", "get", url, environment: [name: "cert.pem"]).errors
          == "")
    }
    server.signal(9)
  }

  @Test func aProxyIsUsedAndDoesNotOpenTheWayToPrivateAddresses() async throws {
    let proxy = ["http_proxy": sandbox.origin.url]
    sandbox.origin.serve("http://127.0.0.2:1/a", "through the proxy")
    sandbox.origin.route(
      "http://127.0.0.2:1/b",
      reply: Reply("", status: 302, headers: ["Location": "http://127.0.0.3:1/"]))
    #expect(
      try await sandbox.run("syncworker", "get", "http://127.0.0.2:1/a", environment: proxy).output
        == "through the proxy")
    #expect(
      try await sandbox.run("syncworker", "get", "http://127.0.0.2:1/b", environment: proxy).errors
        .contains(
          "private address"))
    #expect(sandbox.origin.requests().count == 2)
  }

  @Test(arguments: [
    "１２７.０.０.３", "%EF%BC%9127.0.0.3", "127。0。0。3", "ｌｏｃａｌｈｏｓｔ", "a.localhost", "0x7f.3",
  ])
  func noSpellingOfAPrivateHostGetsThroughAProxy(host: String) async throws {
    sandbox.origin.route("http://127.0.0.2:1/a", reply: .redirect(to: "http://\(host):1/"))
    let result = try await sandbox.run(
      "syncworker", "get", "http://127.0.0.2:1/a", environment: ["http_proxy": sandbox.origin.url])
    #expect(result.code == 1 && sandbox.origin.requests().count == 1)
  }

  @Test func aProxyCarriesALinkToAnInternationalHostInASCII() async throws {
    sandbox.origin.route("http://127.0.0.2:1/a", reply: .redirect(to: "http://Bücher.invalid/"))
    sandbox.origin.serve("http://xn--bcher-kva.invalid/", "books")
    let result = try await sandbox.run(
      "syncworker", "get", "http://127.0.0.2:1/a", environment: ["http_proxy": sandbox.origin.url])
    #expect(result.output == "books")
  }

  @Test func getPrintsAnyResponseAndWorksWithoutACache() async throws {
    sandbox.origin.route("/a", reply: Reply("gone", status: 404))
    let result = try await sandbox.run(
      "syncworker", "get", "-i", sandbox.origin.url + "/a", "--database", "config.json/a")
    #expect(result.code == 1 && result.errors.contains("without the cache"))
    #expect(
      result.output.hasPrefix("HTTP/1.1 404") && result.output.contains("Cache-Status")
        && result.output.hasSuffix("gone"))
  }
}
