import SyncCore
import SyncFakeOrigin
import SyncHTTP
import Testing

struct SecretMaskTests {
  private let secrets = ["Bearer made/up+314", "another-secret", "secret"]

  @Test(arguments: 1...50) func whatIsHiddenHoldsNoSecretAndComesBack(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let pieces = secrets + ["made/up+314", "made%2Fup%2B314", "another-", "sec", "ret", "{", " "]
    let text = (0..<12).map { _ in pieces[random.int(0...pieces.count - 1)] }.joined()
    let mask = SecretMask(secrets)
    let hidden = try #require(mask.hiding(Array(text.utf8)))
    #expect(!Secrets.occur(secrets, in: hidden))
    #expect(mask.revealing(hidden) == Array(text.utf8))
  }

  @Test(arguments: [#"ab\/cd+e&f"#, "ab/cd+e&amp;f", "ab%2fcd%2be%26f", "ab%2Fcd%2Be%26f"])
  func aSecretIsHiddenHoweverADocumentSpellsIt(text: String) {
    let hidden = SecretMask(["ab%2Fcd%2Be%26f"]).hiding(Array(text.utf8))
    #expect(hidden?.starts(with: "{REDACTED:".utf8) == true)
    #expect(Secrets.occur(["ab/cd+e&f"], in: Array(text.utf8)))
    #expect(Secrets.scrub(text, of: ["ab/cd+e&f"]) == "REDACTED")
  }

  @Test(arguments: ["lobby_key", "resort_key", "rubyKey", "sort_token", "api_key"])
  func aNameThatOnlyEndsLikeASortKeyIsACredential(name: String) {
    #expect(WebURL("https://example.com/?\(name)=made-up")?.credentials == ["made-up"])
  }

  @Test func whatLooksHiddenAlreadyCannotBe() {
    #expect(SecretMask(secrets).hiding(Array("{REDACTED:0}".utf8)) == nil)
  }

  @Test(arguments: ["sort_key", "sortKey", "order_by_key", "sort-by-key"])
  func aSortKeyIsRedactedAsEverButIsNoCredential(name: String) throws {
    let url = try #require(WebURL("https://example.com/?\(name)=date&order_key=made-up"))
    #expect(url.redacted == "https://example.com/?\(name)=REDACTED&order_key=REDACTED")
    #expect(url.credentials == ["made-up"])
  }
}
