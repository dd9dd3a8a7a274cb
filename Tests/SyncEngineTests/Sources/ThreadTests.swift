import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncStore
import SyncTestSupport
import Testing

@testable import SyncEngine

struct ThreadTests {
  let rig: Rig
  var sandbox: Sandbox { rig.sandbox }

  init() async throws {
    rig = try await Rig()
    sandbox.rank([1])
    sandbox.change(item: 1, ["kids": [901, 902], "descendants": 3])
    for id in 901...904 { sandbox.change(item: id, ["type": "comment", "text": "remark\(id)"]) }
    sandbox.change(item: 901, ["kids": [903]])
    try configure()
  }

  private func configure(_ keys: JSON = [:]) throws {
    try sandbox.configure([
      "hn": sandbox.hackerNews(keys.merging(["lists": ["top"], "threads": 1]))
    ])
  }

  private func texts() throws -> [String]? {
    try rig.detail("1", of: "hn")?.thread?.comments.compactMap(\.text)
  }

  /// Whether the next scheduled refresh asks for a comment.
  private func reads(_ id: Int) async throws -> Bool {
    rig.paths()
    #expect(try await rig.cron(after: .minutes(5)).failures.isEmpty)
    return rig.paths().contains("/v0/item/\(id).json")
  }

  @Test func aQuietThreadIsReadOnceAnHourAndByHand() async throws {
    try await rig.cron()
    sandbox.change(item: 902, ["text": "edited"])
    var readings: [Int] = []
    for turn in 1...24 {
      sandbox.change(item: 1, ["score": turn])
      if try await reads(902) { readings.append(turn) }
    }
    #expect(readings == [12, 24])
    #expect(try texts() == ["remark901", "remark903", "edited"])
    #expect(try rig.found("edited") == ["1"] && rig.found("remark902") == [])
    try await rig.once()
    #expect(rig.paths().contains("/v0/item/902.json"))
  }

  @Test(arguments: [2, 4]) func aCountThatNothingExplainsHasItReadWhole(count: Int) async throws {
    try await rig.cron()
    sandbox.change(item: 1, ["descendants": count])
    #expect(try await [reads(902), reads(902)] == [true, false])
  }

  @Test func anotherOrderOfTheDirectRepliesIsTakenWithoutAskingForThem() async throws {
    try await rig.cron()
    sandbox.change(item: 1, ["kids": [902, 901]])
    #expect(try await !reads(902))
    #expect(try texts() == ["remark902", "remark901", "remark903"])
  }

  @Test(arguments: [
    Reply("null"), Reply("", status: 500), Reply(#"{"id": 903, "text": "[delayed]"}"#),
  ])
  func oneThatIsNotAllThereIsReadUntilItIs(reply: Reply) async throws {
    rig.origin.route("/v0/item/903.json", reply: reply)
    try await rig.cron()
    rig.origin.route("/v0/item/903.json", nil)
    #expect(try await [reads(903), reads(903)] == [true, false])
    #expect(try texts()?.count == 3)
  }

  @Test func aShortMaxAgeNeverLetsAQuietThreadExpire() async throws {
    try configure(["max_age": "20m"])
    for _ in 0..<12 {
      try await rig.cron(after: .minutes(5))
      #expect(try texts()?.count == 3)
    }
  }

  @Test func aNewCommentRewritesNoOther() async throws {
    try await rig.cron()
    try sandbox.tables.forbid(.changeOfComment, .deletionOfComment)
    sandbox.change(item: 1, ["kids": [904, 902, 901], "descendants": 4])
    #expect(try await reads(904))
    #expect(try texts() == ["remark904", "remark902", "remark901", "remark903"])
    #expect(
      try sandbox.sql("SELECT position FROM hn_comments ORDER BY id") == ["3", "2", "4", "1"])
  }

  @Test func aCommentFindsItsStoryAfterThoseThatMatchThemselvesAndGoesWithIt() async throws {
    sandbox.rank([1, 2])
    sandbox.change(item: 2, ["text": "A long text in which remark901 is only one of many words"])
    sandbox.change(item: 902, ["text": "remark901 remark901"])
    try await rig.once()
    #expect(try rig.found("remark901") == ["2", "1"])
    try await rig.pruner.clear(["hn"])
    #expect(try await !sandbox.stores("remark903"))
  }

  @Test func aPollHasItsOptionsAndKeepsThemWhenOneFails() async throws {
    sandbox.rank([1, 2])
    sandbox.change(item: 2, ["type": "poll", "parts": [801, 802, 803]])
    sandbox.change(item: 801, ["type": "pollopt", "text": "Tea &amp; milk", "score": 1])
    sandbox.change(item: 802, ["type": "pollopt", "deleted": true])
    sandbox.change(item: 803, ["type": "pollopt", "text": "Water"])
    try await rig.once()
    sandbox.change(item: 801, ["score": 4])
    try await rig.cron(after: .minutes(5))
    rig.origin.route("/v0/item/803.json", reply: Reply("", status: 500))
    try await rig.once()
    let options = #"{"options":[{"text":"Tea & milk","score":4},{"text":"Water","score":null}]}"#
    #expect(try rig.detail("2", of: "hn")?.entry.details == options)
  }

  @Test(arguments: 0..<20)
  func theDiffGivesTheFetchedThreadAndTouchesOnlyWhatHasChanged(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var stored: [CommentTable.Slotted] = []
    for _ in 0..<10 {
      let fetched = (1...20).shuffled(using: &random).prefix(random.int(0...15)).map { id in
        SyncCache.Comment(id: id, parentID: 0, depth: random.chance(0.1) ? 1 : 0)
      }
      let diff = ThreadDiff(stored: stored, fetched: fetched)
      let rows = stored.filter { !diff.removed.contains($0) } + diff.added
      #expect(diff.order.map(\.comment) == fetched)
      #expect(rows.sorted { $0.slot < $1.slot } == diff.order.sorted { $0.slot < $1.slot })
      #expect(
        Set(rows.map(\.slot)).count == rows.count && rows.allSatisfy { (1...15).contains($0.slot) })
      #expect(Set(diff.added.map(\.comment)).isDisjoint(with: stored.map(\.comment)))
      stored = diff.order
    }
  }
}
