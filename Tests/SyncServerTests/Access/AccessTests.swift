import SyncCore
import SyncTestSupport
import Testing

@testable import SyncServer

struct AccessTests {
  private let withToken = Access.token(Token(text: "a+b/c="))
  private let open = Access.open(hosts: ["News.example.com:443"])

  private func status(_ check: () throws -> Void) -> Int32 {
    do {
      try check()
      return 200
    } catch {
      return (error as? Refusal)?.status.rawValue ?? 0
    }
  }

  @Test(arguments: [
    ("Bearer a+b/c=", "", 200), ("bearer  a+b/c= ", "", 200), ("", "a+b/c=", 200),
    ("", "a b/c=", 200), ("Basic eDp5", "a+b/c=", 200), ("", "", 401), ("Bearer", "", 401),
    ("Bearer a+b/c", "", 401), ("Bearer a+b/c==", "", 401), ("Basic a+b/c=", "", 401),
    ("", "A+B/C=", 401),
  ])
  func theTokenIsInAHeaderOrTheQuery(header: String, query: String, expected: Int32) {
    let request = Request(parameters: ["token": query], headers: [.authorization: header])
    #expect(status { try withToken.admit(request) } == expected)
  }

  @Test(arguments: [
    ("127.0.0.1:8377", 200), ("192.168.1.5", 200), ("[::1]:8377", 200), ("LOCALHOST.:1", 200),
    ("news.example.com", 200), ("", 403), ("example.com", 403), ("127.0.0.1.example.com", 403),
    ("localhost.example.com", 403), ("news.example.com.example.org:80", 403), ("[name]", 403),
  ])
  func withNoTokenTheHostMustBeKnown(host: String, expected: Int32) {
    #expect(status { try open.admit(Request(headers: [.host: host])) } == expected)
  }

  @Test(
    arguments: [
      (nil, nil, 200), (nil, "http://box:1", 200),
      ("same-origin", "https://proxy.example.com", 200),
      ("same-origin", "null", 200), (nil, "http://box:2", 403), (nil, "http://box", 403),
      ("same-site", "http://box:2", 403), ("cross-site", "null", 403), ("cross-site", nil, 403),
    ] as [(String?, String?, Int32)])
  func aPostMustBeFromTheSameOrigin(site: String?, origin: String?, expected: Int32) {
    var request = Request(method: .post, headers: [.host: "box:1"])
    request.headers[.fetchSite] = site
    request.headers[.origin] = origin
    for (access, isForm) in [(open, false), (open, true), (withToken, false), (withToken, true)] {
      #expect(status { try access.requireSameOrigin(request, isForm: isForm) } == expected)
    }
  }

  @Test func anUnnamedOriginPassesOnlyForAFormWithTheToken() {
    let request = Request(method: .post, headers: [.host: "box:1", .origin: "null"])
    #expect(status { try withToken.requireSameOrigin(request, isForm: true) } == 200)
    #expect(status { try withToken.requireSameOrigin(request, isForm: false) } == 403)
    #expect(status { try open.requireSameOrigin(request, isForm: true) } == 403)
  }

  @Test(arguments: ["word", "word\n", "\u{FEFF}word\r\n", "\n  word \n\n"])
  func aTokenFileMayBeSavedInAnyUsualWay(text: String) throws {
    let sandbox = try Sandbox()
    try sandbox.write(text, to: "token")
    #expect(try Token(contentsOf: sandbox.folder + "/token").text == "word")
  }

  @Test(arguments: ["", " \n", "hush\nhush", "hush\u{1B}", String(repeating: "hush", count: 300)])
  func aBadTokenFileIsRefusedWithoutBeingQuoted(text: String) throws {
    let sandbox = try Sandbox()
    try sandbox.write(text, to: "token")
    let failure = #expect(throws: Failure.self) { try Token(contentsOf: sandbox.folder + "/token") }
    #expect(failure?.kind == .usage && failure?.description.contains("hush") == false)
  }

  @Test(
    arguments: [
      ("80", "127.0.0.1:80"), ("0.0.0.0:0", "0.0.0.0:0"), ("[::1]:8377", "[::1]:8377"),
      ("LocalHost:1", "localhost:1"), (":80", nil), ("box", nil), ("box:65536", nil),
      ("::1:80", nil),
      ("http://box:80", nil), ("box:-1", nil),
    ] as [(String, String?)])
  func anAddressToListenOn(text: String, expected: String?) {
    #expect(ListenAddress(text)?.description == expected)
  }
}
