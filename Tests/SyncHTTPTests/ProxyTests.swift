import SyncCore
import Testing

@testable import SyncHTTP

struct ProxyTests {
  @Test(arguments: [
    ("http://proxy:3128", 3128), ("ann:pw@proxy:80/", 80), ("socks5h://proxy", 1080),
    ("https://proxy", 443), ("proxy:443", 443),
  ])
  func aProxyIsKnownByItsPort(setting: String, port: Int) {
    let proxies = Proxies(Environment(["https_proxy": setting]))
    #expect(proxies.hosts(onPort: port) == ["proxy"] && proxies.hosts(onPort: 8080) == [])
  }

  /// A name may resolve to a public address for the check, and to a private one for libcurl.
  @Test(arguments: [("127.0.0.3", 80, false), ("127.0.0.2", 80, true), ("127.0.0.3", 3128, true)])
  func aSocketIsCheckedUnlessItLeadsToAProxy(address: String, port: Int, isAdmitted: Bool) throws {
    let url = try #require(WebURL("http://example.invalid/"))
    var request = Request(url: url, timeout: .seconds(1), bodyLimit: 1)
    request.mayReachPrivateAddress = false
    let proxy = try #require(IPAddress("127.0.0.2"))
    let transfer = Transfer(request, .first, proxyAddresses: [proxy])
    #expect(transfer.admits(IPAddress(address), port: port) == isAdmitted)
    #expect(!Transfer(request, .first).admits(IPAddress(address), port: port))
  }

  @Test func aHostIsConvertedOnceAndItsTextStays() throws {
    let url = try #require(WebURL("https://ann:pw@bücher.example:8443/ü?token=1"))
    #expect(url.origin == "https://xn--bcher-kva.example:8443" && url.port == 8443)
    #expect(url.requestText == "https://ann:pw@xn--bcher-kva.example:8443/%C3%BC?token=1")
    #expect(WebURL.unescape(url.stableName).contains("@bücher.example:8443/"))
    #expect(WebURL("http://a／b.example/")?.requestText == nil)
  }
}
