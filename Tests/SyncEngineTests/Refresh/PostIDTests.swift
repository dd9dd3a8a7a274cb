import FoundationEssentials
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncSources
import SyncTestSupport
import Testing

@testable import SyncEngine

/// An earlier decoder is played by a feed that says what that decoder made of the posts.
struct PostIDTests {
  private typealias Candidate = Rereading.Candidate

  let rig: Rig

  init() async throws {
    rig = try await Rig()
    try rig.sandbox.configure(["blog": rig.sandbox.source("feed", "/a")])
  }

  @Test(arguments: [
    (post("CafÃ© menu"), post("Café menu")),
    (post("Íîâîñòè"), post("Новости")),
    (post("News", text: "3 comments"), post("News", date: "2024-03-10", text: "4 comments")),
    (post("News", date: "2024-03-14", text: "A"), post("News", date: "2024-03-10", text: "A")),
    (post("News", date: "2024-03-10T08:00:00Z"), post("News", date: "2024-12-10T08:00:00-03:00")),
    (post("The element"), post("The &lt;dialog&gt; element")),
    (post("The element"), post("The &lt;script&gt; element")),
    (post("On Vecs"), post("On Vec&lt;T&gt;s")),
    (post("QSA8Yj50aXRsZTwvYj4="), post("A title")),
    (post("News", date: "2024-03-10T08:00:00Z"), post("News", date: "2024-12-10T08:00:00Z")),
    (post("News", date: "2024-03-10T08:00:00Z"), post("News", date: "2024-03-10T08:00:00+09:00")),
    (post("News"), post("News", date: "2024-03-10T08:00:00Z")),
  ])
  func aPostThatIsReadBetterKeepsItsID(misread: String, read: String) async throws {
    let before = try await refresh([misread, Self.post("Other")])
    try upgrade()
    let after = try await refresh([Self.post("New"), read, Self.post("Other")])
    #expect(after.dropFirst().map(\.id) == before.map(\.id))
    #expect(after.dropFirst().map(\.firstSeenAt) == before.map(\.firstSeenAt))

    let later = try await refresh([Self.post("Newer"), Self.post("New"), read])
    #expect(later.last?.id == before.first?.id)
  }

  @Test(arguments: [
    (post("Spring sale"), post("Autumn sale")),
    (post("Road closed"), post("Road no longer closed")),
    (post("Первая новость"), post("Третья новость")),
    (
      post("Daily", date: "2024-03-10", text: "Rain"),
      post("Daily", date: "2024-03-11", text: "Sun")
    ),
    (post("Release", guid: "v1.11"), post("Release", guid: "v11.1")),
    (post("早上好", guid: "1866400000000000001"), post("晚安", guid: "1866499999999999777")),
  ])
  func aNewPostDoesNotTakeTheIDOfOneThatLeftDuringTheUpgrade(old: String, new: String) async throws
  {
    let before = try await refresh([old])
    try upgrade()
    let after = try await refresh([new])
    #expect(after.count == 1 && after.first?.id != before.first?.id)
  }

  @Test func aPostAtTheTopIsNotOneThatLeftAtTheBottom() async throws {
    let alarms = ["08:00", "09:00", "10:00"].map { Self.post("Alarm", date: "2024-03-10 \($0)") }
    let before = try await refresh([alarms[1], alarms[0]])
    try upgrade()
    let after = try await refresh([alarms[2], alarms[1]])
    #expect(after.last?.id == before.first?.id && after.first?.id != before.last?.id)
  }

  @Test func postsAreFoundHoweverManyOthersHaveLeft() async throws {
    let titles = (1...500).map { "Post \($0)" }
    let before = try await refresh(titles.map { Self.post($0, date: "2024-03-10") })
    try upgrade()
    let after = try await refresh(titles.prefix(100).map { Self.post($0) })
    #expect(after.map(\.id) == before.prefix(100).map(\.id))
  }

  @Test func postsAreComparedOnlyAfterAnUpgrade() async throws {
    let before = try await refresh([Self.post("Part")])
    let after = try await refresh([Self.post("Part two")])
    #expect(after.count == 1 && after.first?.id != before.first?.id)
  }

  @Test(arguments: 0..<50) func eachStoredPostIsFoundAndNoneTwice(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let numbers = Array(1...random.int(2...40))
    let gone = numbers.filter { _ in random.chance(0.8) }
    let come = numbers.filter { _ in random.chance(0.8) }.shuffled(using: &random)
    func read(_ number: Int) -> Candidate { Self.reading(titled: "Caffè <i> n\(number)") }
    func misread(_ number: Int) -> Candidate { Self.reading(titled: "CaffÃ¨ n\(number)") }

    let recognition = Rereading(arrivals: come.map(read), departures: gone.map(misread))
    let pairs = Set(come).intersection(gone).map { (read($0).id, misread($0).id) }
    #expect(recognition.storedIDs == Dictionary(uniqueKeysWithValues: pairs))
  }

  private static func post(_ title: String, date: String = "", text: String = "", guid: String = "")
    -> String
  {
    """
    <item><guid>\(guid)</guid><title>\(title)</title><pubDate>\(date)</pubDate>
    <description>\(text)</description></item>
    """
  }

  private static func reading(titled title: String) -> Candidate {
    var entry = Entry(id: "", kind: .post)
    entry.title = title
    return Candidate(id: entry.fingerprint, likeness: Likeness(entry), neighborID: nil)
  }

  private func upgrade() throws {
    try rig.sandbox.tables.attributeFeedsToEarlierDecoder()
  }

  private func refresh(_ posts: [String]) async throws -> [Entry] {
    rig.origin.serve("/a", "<rss><channel>\(posts.joined())</channel></rss>")
    rig.advance(.minutes(1))
    #expect(try await rig.once().complaints == "")
    return try rig.entries("blog") ?? []
  }
}
