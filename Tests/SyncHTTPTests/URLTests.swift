import SyncFakeOrigin
import SyncHTTP
import Testing

struct URLTests {
  @Test(
    arguments: [
      ("/a?b", "https://example.com:8443/a?b"), ("//other.example/a", "https://other.example/a"),
      ("http://other.example/", "http://other.example/"), ("a.png", nil), ("#top", nil),
    ] as [(String, String?)])
  func aVeryLongBaseServesOnlyTheLinksThatDoNotRepeatIt(reference: String, link: String?) throws {
    let base = try #require(
      WebURL("https://example.com:8443" + String(repeating: "/x", count: 2000)))
    #expect(base.link(reference) == link)
  }

  @Test(arguments: [
    "file:///etc/passwd", "ftp://example.com/", "javascript:alert(1)", "example.com", "", "http://",
  ])
  func onlyHTTPIsAURL(_ text: String) { #expect(WebURL(text) == nil) }

  @Test(arguments: [
    ("../c", "https://example.com/c"), ("//other.example/x", "https://other.example/x"),
    ("?p=2", "https://example.com/a/b?p=2"),
    ("#top", "https://example.com/a/b?q=1#top"), ("é f", "https://example.com/a/%C3%A9%20f"),
    ("mailto:a@example.com", nil),
  ])
  func resolvesLinks(_ reference: String, expected: String?) {
    #expect(WebURL("https://example.com/a/b?q=1")?.resolving(reference)?.text == expected)
  }

  /// A trailing blank sends a text through libcurl, whatever it looks like.
  @Test(arguments: 1...20) func theShortCutForPlainURLsAgreesWithLibcurl(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let pieces = [
      "a", "b.example", "/", "/", ".", "..", ":", ":80", ":8080", ":08080", ":99999", "-", "_", "Z",
      "?", "#", "%2e",
      "@",
    ]
    for _ in 0..<500 {
      let text =
        (random.chance(0.5) ? "http://h" : "https://h")
        + (0..<5).map { _ in pieces[random.int(0...pieces.count - 1)] }.joined()
      #expect(WebURL(text) == WebURL(text + " "), "\(text)")
    }
  }

  /// Released versions have stored ids that hold it, although libcurl would write `127.0.0.1`.
  @Test func aPlainURLKeepsAShortAddress() {
    #expect(WebURL("http://127.1:8080/feed")?.text == "http://127.1:8080/feed")
  }

  @Test func escapesAllButUnreservedCharactersAndCommas() {
    #expect(WebURL.escape("a-._~,b /%é\0") == "a-._~,b%20%2F%25%C3%A9%00")
  }

  @Test func redactsSecretsAndSortsTheKey() throws {
    let url = try #require(
      WebURL("https://ann:hunter2@Example.com:443/p?z=1&api_key=abc&keyword=k&pageToken=t#f"))
    #expect(
      url.redacted
        == "https://ann:REDACTED@example.com/p?z=1&api_key=REDACTED&keyword=k&pageToken=t")
    #expect(
      url.cacheKey
        == "https://ann:REDACTED@example.com/p?api_key=REDACTED&keyword=k&pageToken=t&z=1")
    #expect(url.withoutSecrets.text == "https://example.com/p?z=1&keyword=k&pageToken=t")
  }

  @Test(arguments: [
    "127.0.0.1", "10.1.2.3", "172.31.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0",
    "224.0.0.1", "::1",
    "::",
    "fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::7f00:1", "2002:c0a8:1::1",
  ])
  func privateAddresses(_ text: String) { #expect(IPAddress(text)?.isPrivate == true) }

  @Test(arguments: [
    "172.32.0.1", "100.128.0.1", "198.51.100.7", "2001:db8::1", "::ffff:198.51.100.7",
  ])
  func publicAddresses(_ text: String) { #expect(IPAddress(text)?.isPrivate == false) }

  @Test func aLineBreakCannotInjectAHeader() {
    #expect(throws: (any Error).self) { try Headers.Field(validating: "X-A", "1\r\nX-B: 2") }
    #expect(throws: (any Error).self) { try Headers.Field(validating: "X A", "1") }
  }
}
