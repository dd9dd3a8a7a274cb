import SyncCore
import SyncFakeOrigin
import SyncHTTP
import Testing

struct RobotRulesTests {
  /// Also checks that the stored form says the same.
  private func allows(_ path: String, under file: String) throws -> Bool {
    let url = try #require(WebURL("https://example.com" + path))
    let rules = RobotRules(Array(file.utf8), product: "syncworker")
    #expect(
      RobotRules(text: rules.text).allows(url) == rules.allows(url))
    return rules.allows(url)
  }

  @Test(arguments: [
    ("", true), ("<html>Not found</html>", true), ("Disallow: /", true),
    ("User-agent: *\nDisallow:", true), ("User-agent: other\nDisallow: /", true),
    ("User-agent: syncworker-pro\nDisallow: /", true),
    ("User-agent: *\nDisallow: /\n\nUser-agent: SyncWorker\nDisallow:", true),
    ("User-agent: *\nDisallow: /\nUser-agent: syncworker", true),
    ("\u{FEFF}USER-AGENT : * # all\r\n  disallow:/a # b\r\n", false),
    ("User-agent: SyncWorker/1.0\nSitemap: /s\n\nUser-agent: other\rDisallow: /", false),
    (
      "User-agent: syncworker\nAllow: /\nUser-agent: *\nAllow: /a\nUser-agent: syncworker\nDisallow: /a",
      false
    ),
  ])
  func theGroupsThatNameTheProductCountOrElseThoseForAll(file: String, isAllowed: Bool) throws {
    #expect(try allows("/a", under: file) == isAllowed)
  }

  @Test(arguments: [
    ("Disallow: /a\nAllow: /a/b", "/a/bc", true), ("Allow: /a\nDisallow: /a/b", "/a/bc", false),
    ("Disallow: /a\nAllow: /a", "/a", true), ("Disallow: /A", "/a", true),
    ("Disallow: /*.pdf$", "/a/b.pdf", false), ("Disallow: /*.pdf$", "/b.pdf?c", true),
    ("Disallow: /*?", "/a?b=c", false), ("Disallow: /*?", "/a#?", true),
    ("Disallow: /$", "/", false), ("Disallow: /$", "/a", true), ("Disallow: /a*a$", "/a", true),
    ("Disallow: /é", "/%c3%a9", false), ("Disallow: /%7Ea", "/~a", false),
    ("Disallow: /a", "/b/%2e%2E/a", false), ("Disallow: /a%2Fb", "/a/b", true),
    ("Disallow: /a%2A", "/a*", false),
  ])
  func theLongestMatchDecides(rules: String, path: String, isAllowed: Bool) throws {
    #expect(try allows(path, under: "User-agent: *\n" + rules) == isAllowed)
  }

  @Test func atLeast500KiBAreRead() throws {
    let filler = String(repeating: "# " + String(repeating: "x", count: 1021) + "\n", count: 499)
    let file = "User-agent: *\n\(filler)Disallow: /a\n\(filler)"
    #expect(try !allows("/a", under: file))
  }

  @Test(arguments: 0..<5)
  func wildcardsMatchAsTryingEveryWayWould(seed: Int) throws {
    func matches(_ path: Substring, _ pattern: Substring) -> Bool {
      guard let first = pattern.first else { return true }
      if pattern == "$" { return path.isEmpty }
      if first == "*", matches(path, pattern.dropFirst()) { return true }
      guard let next = path.first, first == "*" || first == next else { return false }
      return matches(path.dropFirst(), first == "*" ? pattern : pattern.dropFirst())
    }
    var random = SeededGenerator(seed: seed)
    func text(of letters: String) -> String {
      "/" + (0..<random.int(0...6)).compactMap { _ in letters.randomElement(using: &random) }
    }
    for _ in 0..<300 {
      let path = text(of: "ab")
      let pattern = text(of: "ab*") + (random.chance(0.5) ? "$" : "")
      let isAllowed = try allows(path, under: "User-agent: *\nDisallow: \(pattern)")
      #expect(isAllowed != matches(path[...], pattern[...]), "\(pattern) on \(path)")
    }
  }
}
