import Glibc
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// Real workers and readers, with random refreshes, kills and restarts of both. The seed fixes what
/// is done, and the machine where each kill lands. `SIMULATION_SEEDS=100` runs more of them.
struct ExactlyOnceTests {
  @Test(arguments: 1...(Environment.process["SIMULATION_SEEDS"].flatMap { Int($0) } ?? 3))
  func noArrivalIsSkippedAndOnlyAKilledReadersAreRepeated(seed: Int) async throws {
    var trial = try await Trial(seed: seed)
    for _ in 0..<60 { try await trial.step() }
    try await trial.finish()
  }
}

private struct Trial {
  private static let sources = ["a", "b"]

  private let sandbox: Sandbox
  private var random: SeededGenerator
  private var worker: Child?
  private var follower: Child?
  /// The readers that have ended, in their order: each id that it has printed, and how it ended.
  private var runs: [(ids: [String], wasKilled: Bool)] = []
  private var lastID = 0

  init(seed: Int) async throws {
    random = SeededGenerator(seed: seed)
    sandbox = try Sandbox()
    let keys: JSON = ["keep": "1d", "every": "1s", "max_age": "1d"]
    try sandbox.configure(
      [
        "a": sandbox.api("a", keys), "b": sandbox.api("b", keys),
        "f": filter(from: "a", "b", keys: ["where": "id % 3 != 0"]),
      ], limits: ["max_entries": 0])
    for name in Self.sources { sandbox.offer(name, "") }
    try await sandbox.run("syncworker", "once")
    try await read(kill: false)
  }

  mutating func step() async throws {
    changeOrigin()
    switch random.int(0...5) {
    case 0: try await restartWorker(["syncworker", "run"])
    case 1, 2: try await restartWorker(["syncworker", "once"])
    case 3: try await sandbox.run("syncworker", "once")
    default: try await sandbox.run("syncquery", "refresh", "f")
    }
    try await pause()
    switch random.int(0...4) {
    case 0: try await stopFollower()
    case 1 where follower == nil: follower = try Child(command + ["--follow"], in: sandbox)
    case 2, 3: if follower == nil { try await read(kill: random.chance(0.5)) }
    default: break
    }
  }

  mutating func finish() async throws {
    try await stopFollower()
    worker?.signal(SIGKILL)
    try await worker?.finish()
    #expect(try await sandbox.run("syncworker", "once").code == 0)
    try await read(kill: false)

    // `keep` holds all that the worker has ever stored.
    let stored = try sandbox.sql("SELECT source || id FROM entries WHERE id % 3 != 0")
    #expect(stored.count > 10)
    #expect(Set(runs.flatMap(\.ids)) == Set(stored), "nothing is skipped")
    var settled: Set<String> = []
    for run in runs {
      #expect(
        run.ids.unique() == run.ids && settled.isDisjoint(with: run.ids), "nothing is repeated")
      if !run.wasKilled { settled.formUnion(run.ids) }
    }
  }

  private var command: [String] { ["syncquery", "new", "f", "--cursor", "cursor", "--json"] }

  /// Some entries are new, some are edited, and some come back.
  private mutating func changeOrigin() {
    lastID += random.int(1...4)
    let ids = (0..<6).map { $0 < 3 ? lastID - $0 : random.int(1...lastID) }.filter { $0 > 0 }
    let items = ids.unique().map { item(String($0), ["score": random.int(1...3)]) }
    sandbox.offer(Self.sources[random.int(0...1)], items)
  }

  private mutating func restartWorker(_ command: [String]) async throws {
    worker?.signal(random.chance(0.8) ? SIGKILL : SIGTERM)
    try await worker?.finish()
    worker = try Child(command, in: sandbox)
    guard random.chance(0.5) else { return }
    try await pause()
    worker?.signal(SIGKILL)
  }

  private mutating func read(kill: Bool) async throws {
    let reader = try Child(command, in: sandbox)
    if kill {
      try await pause()
      reader.signal(SIGKILL)
    }
    try await collect(reader)
  }

  private mutating func stopFollower() async throws {
    guard let reader = follower.take() else { return }
    reader.signal(SIGKILL)
    try await collect(reader)
  }

  private mutating func collect(_ reader: Child) async throws {
    let result = try await reader.finish()
    #expect([0, -SIGKILL].contains(result.code), "\(result)")
    let lines = result.output.parts("\n").compactMap(JSON.init(text:))
    let ids = lines.map { ($0["source"].string ?? "") + ($0["id"].string ?? "") }
    runs.append((ids, result.code != 0))
  }

  /// Lets a kill land anywhere in a process's short life.
  private mutating func pause() async throws {
    try await Alarm.sleep(for: .milliseconds(random.int(0...80)))
  }
}
