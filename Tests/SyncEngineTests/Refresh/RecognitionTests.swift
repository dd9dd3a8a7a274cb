import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

@testable import SyncEngine

/// Posts whose ids change, and ids whose posts do.
struct RecognitionTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }
  private var subscriber = Subscriber()

  init() async throws {
    rig = try await Rig()
    try rig.sandbox.configure(["blog": rig.sandbox.source("feed", "/a", ["keep": "90d"])])
  }

  private mutating func news(_ posts: String..., at path: String = "/a") async throws -> [String] {
    sandbox.serve(posts: posts, at: path)
    #expect(try await rig.once().complaints == "")
    return try subscriber.news(on: "blog", of: rig)
  }

  private func storedTitles() throws -> [String] {
    try sandbox.sql("SELECT title FROM entries ORDER BY title")
  }

  private func page(_ title: String, on site: String) -> String {
    post(title, link: "\(site)/\(title)", text: "First seen at \(site)/\(title), long ago.")
  }

  @Test mutating func aSiteThatMovesKeepsItsIDsAndFollowsEdits() async throws {
    _ = try await news(page("ash", on: "http://old.example"))
    let id = try rig.ids("blog")?.first
    let site = "https://new.example"
    #expect(try await news(page("elm", on: site), page("ash", on: site)) == ["elm"])
    #expect(try await news(post("ash", link: site + "/ash", text: "Corrected")) == [])
    let ash = try #require(try rig.entries("blog")?.first)
    #expect(ash.id == id && ash.url == site + "/ash" && ash.text == "Corrected")
  }

  @Test mutating func aGuidThatIsOnlyAPlaceOverwritesNothing() async throws {
    var titles: [String] = []
    for title in ["ash", "box", "elm", "fir", "oak"] {
      titles.insert(title, at: 0)
      sandbox.serve(posts: titles.prefix(3).enumerated().map { post($1, guid: "\($0)") }, at: "/a")
      try await rig.once()
      #expect(try subscriber.news(on: "blog", of: rig) == [title])
      #expect(try rig.titles("blog") == Array(titles.prefix(3)))
    }
    #expect(try storedTitles() == titles.sorted())
  }

  @Test mutating func aPostThatHasLeftEarlierIsRecognizedToo() async throws {
    _ = try await news(post("ash", guid: "1"))
    _ = try await news()
    #expect(try await news(post("ash", guid: "2")) == [])
    #expect(try storedTitles() == ["ash"])
  }

  @Test mutating func aPostThatWasDeletedInAnOutageDoesNotArriveAgain() async throws {
    try sandbox.configure(["blog": sandbox.source("feed", "/a")])
    _ = try await news(post("ash", guid: "1"))
    sandbox.fail("a")
    try await rig.cron(after: .days(20))
    #expect(try sandbox.tables.entryIDs() == [])
    #expect(try await news(post("elm", guid: "3"), post("ash", guid: "2")) == ["elm"])
  }

  @Test(arguments: [
    (post("Backup done", guid: "1", day: nil), post("Backup done", guid: "2", day: nil)),
    (post("Backup done", guid: "1", day: 1), post("Backup done", guid: "2", day: 2)),
    (post("Update", guid: "1", text: "Down"), post("Update", guid: "2", text: "Up")),
    (post("Soup", link: "https://a.example/"), post("Pie", link: "https://a.example/", day: 2)),
  ])
  mutating func anotherPostArrivesAndTheOldOneIsKept(old: String, new: String) async throws {
    _ = try await news(old)
    #expect(try await news(new).count == 1)
    #expect(try await news(new, post("other", guid: "x")) == ["other"])
    #expect(try storedTitles().count == 3)
  }

  @Test mutating func twoAlikeArePairedOneToOne() async throws {
    _ = try await news(post("ash", guid: "1"))
    #expect(try await news(post("ash", guid: "3"), post("ash", guid: "2")) == ["ash"])
  }

  @Test mutating func aGuidStaysOnePostHoweverItIsRewritten() async throws {
    _ = try await news(post("Investigating", guid: "7"))
    #expect(try await news(post("Resolved", guid: "7", day: 2)) == [])
  }

  @Test mutating func anotherFeedUnderTheSameNameOverwritesNothing() async throws {
    _ = try await news(post("ash", guid: "1"), post("box", guid: "2"))
    try sandbox.configure(["blog": sandbox.source("feed", "/b", ["keep": "90d"])])
    #expect(try await news(post("cod", guid: "1", day: 5), at: "/b") == ["cod"])
    #expect(try await news(post("eel", guid: "2", day: 6), at: "/b") == ["eel"])
    #expect(try storedTitles() == ["ash", "box", "cod", "eel"])
  }

  @Test(arguments: 1...20) func noStoredPostIsGivenToTwo(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let stored = (0..<12).map { (id: "s\($0)", checksum: random.int(1...5)) }
    let shuffled = stored.map(\.id).shuffled(using: &random)
    let settled = Set(shuffled.prefix(3))
    let doubts = shuffled.dropFirst(3).map { id in
      Recognition.Doubt(
        namesake: random.chance(0.5) ? id : nil, differsFromNamesake: random.chance(0.2),
        postChecksum: random.chance(0.8) ? random.int(1...7) : nil)
    }
    let verdicts = Recognition(doubts, settled: settled) { checksum in
      stored.filter { $0.checksum == checksum }.map(\.id)
    }.verdicts
    let taken = zip(doubts, verdicts).compactMap { doubt, verdict -> String? in
      guard case .same(let id) = verdict else { return verdict == .asNamed ? doubt.namesake : nil }
      #expect(stored.contains { $0.id == id && $0.checksum == doubt.postChecksum })
      return id
    }
    #expect(taken.count == Set(taken).count && settled.isDisjoint(with: taken))
  }
}
