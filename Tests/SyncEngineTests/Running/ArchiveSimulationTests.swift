import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// Weeks of config edits, wrong clocks, outages and size limits, all of which a kept entry outlives,
/// and through which it arrives once. `SIMULATION_SEEDS=100` runs more seeds.
struct ArchiveSimulationTests {
  @Test(arguments: 1...(Environment.process["SIMULATION_SEEDS"].flatMap { Int($0) } ?? 3))
  func aKeptEntryOutlivesEverythingAndArrivesOnce(seed: Int) async throws {
    var simulation = try await ArchiveSimulation(seed: seed)
    for _ in 0..<60 { try await simulation.step() }
    try await simulation.checkRecovery()
  }
}

private struct ArchiveSimulation {
  /// A feed, and what its user calls it at present.
  private struct Feed {
    let word: String
    var name: String
    var path: String
    var isInOPML: Bool
    var isConfigured = true
    var site = "http://old.example"
    var postCount = 1

    /// Its last two. Each has a page that takes far more room than the post.
    var titles: [String] { (max(1, postCount - 1)...postCount).reversed().map { "\(word)\($0)" } }
  }

  private let rig: Rig
  private var random: SeededGenerator
  private var feeds = ["ash", "box", "elm", "fir"].enumerated().map { index, word in
    Feed(word: word, name: word, path: "/" + word, isInOPML: index < 2)
  }
  private var opmlName = "subs"
  private var token = 0
  private var keep: String? = "365d"
  private var maxSize = "256MB"
  private var nameCount = 0
  private var subscriber = Subscriber()
  private var fetched: Set<String> = []
  private var announced: [String] = []

  init(seed: Int) async throws {
    random = SeededGenerator(seed: seed)
    rig = try await Rig()
    rig.origin.route("/page/*") { request in
      let words = (1...3000).map { Checksum("\(request.path)\($0)").hex.prefix(5) }
      return .page(about: "trees", with: "<p>\(words.joined(separator: " ")).</p>")
    }
    try await run()
  }

  mutating func step() async throws {
    rig.advance(random.chance(0.1) ? .days(random.int(2...12)) : .minutes(random.int(1...600)))
    let index = random.int(0...feeds.count - 1)
    switch random.int(0...11) {
    case 0: opmlName = newName()
    case 1: feeds[index].isConfigured.toggle()
    case 2: token += 1
    case 3: maxSize = ["800KB", "1MB", "256MB"][random.int(0...2)]
    case 4: feeds[index].site = "https://\(newName()).example"
    case 5, 6: move(index)
    case 7: try await mistypeKeep()
    case 8: try await runUnderWrongClock()
    case 9: try await runInOutage()
    default: break
    }
    publish()
    try await run()
    #expect(announced.count == Set(announced).count, "nothing arrives twice")
    let expected = fetched.filter { title in
      feeds.contains { $0.isConfigured && title.hasPrefix($0.word) }
    }
    let shown = try rig.titles("all") ?? []
    try #require(expected.subtracting(shown) == [] && shown.count == expected.count)
  }

  mutating func checkRecovery() async throws {
    for index in feeds.indices { feeds[index].isConfigured = true }
    try await run()
    #expect(try rig.titles("all")?.sorted() == fetched.sorted())
    #expect(announced.sorted() == fetched.sorted())
  }

  private mutating func newName() -> String {
    nameCount += 1
    return "name\(nameCount)"
  }

  /// Gives a feed another name, address or place in the config, or several at once.
  private mutating func move(_ index: Int) {
    guard feeds[index].isConfigured else { return }
    if random.chance(0.6) { feeds[index].name = newName() }
    if random.chance(0.5) { feeds[index].path = "/" + newName() }
    if random.chance(0.3) { feeds[index].isInOPML.toggle() }
  }

  private mutating func mistypeKeep() async throws {
    keep = random.chance(0.5) ? "1s" : nil
    publish()
    try await run()
    rig.advance(.hours(random.int(1...23)))
    try await run()
    keep = "365d"
  }

  private mutating func runUnderWrongClock() async throws {
    let rig = rig
    publish()
    try await rig.withClock(offBy: .days(random.int(2...900) * (random.chance(0.5) ? 1 : -1))) {
      try await run()
    }
  }

  private mutating func runInOutage() async throws {
    rig.origin.interceptor.withLock { $0 = { _ in Reply("", status: 500) } }
    try await rig.cron(after: .days(random.int(1...10)))
    rig.origin.interceptor.withLock { $0 = nil }
  }

  private mutating func publish() {
    for index in feeds.indices where feeds[index].isConfigured && random.chance(0.5) {
      feeds[index].postCount += 1
    }
  }

  private mutating func run() async throws {
    for feed in feeds {
      let posts = feed.titles.map {
        post($0, guid: "\(feed.site)/\($0)", link: "\(rig.origin.url)/page/\($0)")
      }
      rig.sandbox.serve(posts: posts, at: feed.path)
      if feed.isConfigured { fetched.formUnion(feed.titles) }
    }
    try configure()
    #expect(try await rig.once().complaints == "")
    announced += try subscriber.news(on: "all", of: rig)
  }

  private func configure() throws {
    let keys: JSON = [
      "keep": keep, "articles": 1, "headers": ["Authorization": "Bearer token-\(token)"] as JSON,
    ]
    let configured = feeds.filter(\.isConfigured)
    var sources = configured.filter { !$0.isInOPML }.map {
      JSON.Member($0.name, rig.sandbox.source("feed", $0.path, keys))
    }
    rig.sandbox.serve(posts: [], at: "/quiet")
    let outlines = configured.filter(\.isInOPML).map { ($0.name, $0.path) } + [("quiet", "/quiet")]
    sources.append(JSON.Member(opmlName, try rig.sandbox.opml(outlines, keys)))
    let all: JSON = ["type": "filter", "from": sources.map(\.key)]
    // Under `max_size`, what has left the config goes first.
    let limits: JSON = ["max_size": configured.count == feeds.count ? maxSize : "256MB"]
    try rig.sandbox.configure(.object(sources + [JSON.Member("all", all)]), limits: limits)
  }
}
