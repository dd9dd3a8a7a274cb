import FoundationEssentials
import SyncCache
import SyncCore
import SyncPresent
import SyncTestSupport
import Testing

struct AtomTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig()
    try sandbox.configure(["blog": sandbox.source("feed", "/blog")])
  }

  private func atom(of post: String) async throws -> String {
    sandbox.serve(posts: [post], at: "/blog")
    try await rig.once()
    return try #require(try rig.cache.list("blog")).atom
  }

  @Test func anEditIsDatedAndANewCategoryIsNone() async throws {
    func updates(of post: String) async throws -> [String] {
      rig.advance(.minutes(1))
      return try await atom(of: post).matches(of: /<updated>(.*?)</).map { String($0.1) }
    }
    #expect(try await updates(of: post("A", guid: "a")).last == "2025-03-01T09:00:00Z")
    let edited = post("A", guid: "a", text: "Corrected.")
    let dates = try await updates(of: edited)
    #expect(dates == [rig.clock.now.timestamp, rig.clock.now.timestamp])
    let filed = edited.replacing("<title>", with: "<category>News</category><title>")
    #expect(try await updates(of: filed) == dates)
  }

  @Test(arguments: [
    ("audio/mpeg", #"<link rel="enclosure" type="audio/mpeg" length="12" href="#),
    ("audio/mpeg; loud", #"<link rel="enclosure" length="12" href="#),
    ("mp3", #"<link rel="enclosure" length="12" href="#),
  ])
  func anEnclosureHasItsLengthAndOnlyARealType(type: String, link: String) async throws {
    let enclosure = "<enclosure url='https://example.com/a.mp3' type='\(type)' length='12'/>"
    #expect(try await atom(of: "<item><title>A</title>\(enclosure)</item>").contains(link))
  }

  @Test func aLinkIsAnIRI() async throws {
    let atom = try await atom(
      of: post("A", link: "https://example.com/é\u{E000}|100%?a[0]=%41#b#c"))
    #expect(atom.contains(#"href="https://example.com/é%EE%80%80%7C100%25?a%5B0%5D=%41#b%23c""#))
  }
}
