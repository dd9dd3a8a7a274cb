import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// What it takes to follow threads on a site whose ids grow by one.
struct ThreadUpdateTests {
  private static let story = 1
  private static let otherStory = 2
  private static let elsewhere = 3

  let rig: Rig
  /// Those of the first story's comments.
  private var ids: [Int] = []

  init() async throws {
    rig = try await Rig()
    rig.sandbox.rank([Self.story, Self.otherStory])
    for id in 1...3 { rig.sandbox.change(item: id, ["descendants": 0]) }
    for index in 0..<60 { ids.append(reply(to: index < 3 ? Self.story : ids[index / 3 - 1])) }
    try configure()
  }

  private func configure(_ keys: JSON = [:]) throws {
    let source = rig.sandbox.hackerNews((["lists": ["top"], "threads": 2] as JSON).merging(keys))
    try rig.sandbox.configure(["hn": source])
  }

  private func item(_ id: Int) -> JSON { rig.origin.hackerNews.withLock { $0.items[id] ?? .null } }

  private func kids(of id: Int) -> [Int] { item(id)["kids"].array?.compactMap(\.int) ?? [] }

  private func addToCount(_ change: Int, above id: Int) {
    if let parent = item(id)["parent"].int { return addToCount(change, above: parent) }
    rig.sandbox.change(item: id, ["descendants": (item(id)["descendants"].int ?? 0) + change])
  }

  @discardableResult
  private func reply(to parent: Int, text: String = "A remark") -> Int {
    let id = rig.origin.hackerNews.withLock { $0.items.keys.max() ?? 0 } + 1
    rig.sandbox.change(item: id, ["type": "comment", "parent": parent, "text": text])
    rig.sandbox.change(item: parent, ["kids": [id] + kids(of: parent)])
    addToCount(1, above: id)
    return id
  }

  private func delete(_ id: Int) {
    rig.sandbox.change(item: id, ["deleted": true])
    addToCount(-1, above: id)
  }

  /// Each comment's id and text.
  private func onSite(below id: Int = story) -> [String] {
    kids(of: id).flatMap { kid in
      let text = item(kid)["deleted"].bool == true ? nil : item(kid)["text"].string
      return ["\(kid) \(text ?? "")"] + onSite(below: kid)
    }
  }

  private func stored(_ story: Int = story) throws -> [String]? {
    try rig.detail("\(story)", of: "hn")?.thread?.comments.map { "\($0.id) \($0.text ?? "")" }
  }

  /// The requests of the next refresh, beyond those for the ranking and its two stories.
  @discardableResult
  private func refresh() async throws -> Int {
    rig.paths()
    #expect(try await rig.cron(after: .minutes(5)).failures.isEmpty)
    return rig.paths().count - 3
  }

  @Test func threadsCostTheNewItemsOfTheSiteAndTheirOwnParents() async throws {
    let first = reply(to: Self.otherStory)
    try await refresh()
    #expect(try await refresh() == 0)
    for _ in 0..<10 { reply(to: Self.elsewhere) }
    reply(to: reply(to: ids[50]))
    reply(to: first)
    #expect(try await refresh() == 1 + 13 + 2)
    #expect(try stored() == onSite() && stored(Self.otherStory) == onSite(below: Self.otherStory))
  }

  @Test func aDeletionDoesNotHideBehindANewComment() async throws {
    try await refresh()
    delete(ids[30])
    reply(to: Self.story)
    reply(to: ids[50])
    try await refresh()
    #expect(try stored() == onSite())
  }

  @Test func aThreadIsReadWholeIfTheSiteHasMoreNewItemsThanItHasComments() async throws {
    try await refresh()
    reply(to: ids[50])
    for _ in 0..<100 { reply(to: Self.elsewhere) }
    #expect(try await refresh() == 1 + 61)
    #expect(try stored() == onSite())
  }

  @Test func aNewStoryInTheRankingTellsWhereAQuietThreadsNewsBegin() async throws {
    try configure(["page_size": 2])
    try await refresh()
    let newest = (0..<100).map { _ in reply(to: Self.elsewhere) }.max() ?? 0
    rig.sandbox.rank([Self.story, Self.otherStory, newest])
    try await refresh()
    reply(to: ids[50])
    #expect(try await refresh() == 3)
    #expect(try stored() == onSite())
  }

  @Test(arguments: [Reply("null"), Reply("", status: 500), Reply("9000000000000000000")])
  func withoutAUsefulLastItemAThreadIsReadWhole(reply answer: Reply) async throws {
    try await refresh()
    rig.origin.route("/v0/maxitem.json", reply: answer)
    reply(to: ids[50])
    #expect(try await refresh() == 1 + 61)
    #expect(try stored() == onSite())
  }

  @Test func aCommentThatIsNullOrDelayedIsAskedForUntilItIsThere() async throws {
    try await refresh()
    let (late, delayed) = (reply(to: ids[50]), reply(to: ids[40], text: "[delayed]"))
    rig.origin.route("/v0/item/\(late).json", reply: Reply("null"))
    try await refresh()
    #expect(try rig.detail("1", of: "hn")?.thread?.isTruncated == true)
    #expect(try await refresh() == 4)
    rig.origin.route("/v0/item/\(late).json", nil)
    rig.sandbox.change(item: delayed, ["text": "At last"])
    #expect(try await [refresh(), refresh()] == [4, 0])
    #expect(try stored() == onSite() && rig.detail("1", of: "hn")?.thread?.isTruncated == false)
  }

  @Test(arguments: [("7d", 12), ("20m", 4)])
  func newCommentsDoNotPutOffTheLookForEdits(maxAge: String, refreshes: Int) async throws {
    try configure(["max_age": maxAge])
    try await refresh()
    rig.sandbox.change(item: ids[20], ["text": "Edited"])
    for _ in 0..<refreshes {
      reply(to: ids[50])
      try await refresh()
    }
    #expect(try stored() == onSite())
  }

  @Test func aThreadThatIsCutTakesInNewCommentsAsAWholeReadingWould() async throws {
    try configure(["max_comments": 30])
    try await refresh()
    reply(to: ids[0])
    reply(to: ids[55])
    #expect(try await refresh() == 1 + 2 + 1)
    let updated = try stored()
    #expect(try rig.detail("1", of: "hn")?.thread?.isTruncated == true)
    try await rig.once()
    #expect(try stored() == updated && updated?.count == 30)
  }

  @Test func aStoryOnTwoListsIsAskedOnceWithItsThread() async throws {
    rig.sandbox.rank([Self.otherStory, Self.story], in: "new")
    try configure(["lists": ["top", "new"]])
    for change in [{}, { _ = reply(to: ids[50]) }, {}] {
      change()
      rig.paths()
      let report = try await rig.cron(after: .minutes(5))
      let paths = rig.paths()
      #expect(paths == paths.unique())
      #expect(report.activity.downloaded + report.activity.notModified == paths.count)
      #expect(try rig.ids("hn/new") == ["2", "1"] && stored() == onSite())
    }
  }

  @Test(arguments: 1...5) mutating func eachChangeOfTheCountIsRightAtOnce(seed: Int) async throws {
    var random = SeededGenerator(seed: seed)
    var live = ids
    for _ in 0..<10 {
      let count = item(Self.story)["descendants"].int
      for _ in 0..<random.int(0...8) { reply(to: Self.elsewhere) }
      if random.chance(0.3) { delete(live.remove(at: random.int(0...live.count - 1))) }
      // A deletion beside as many new comments is found by the hourly reading.
      repeat {
        guard random.chance(0.8) else { continue }
        let parent = random.chance(0.3) ? Self.story : live[random.int(0...live.count - 1)]
        live.append(reply(to: parent))
      } while random.chance(0.5) || item(Self.story)["descendants"].int == count
      try await refresh()
      #expect(try stored() == onSite())
    }
  }
}
