import Glibc
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct SurvivalTests {
  let sandbox: Sandbox

  init() async throws {
    sandbox = try Sandbox()
    try await sandbox.run("syncworker", "once")
  }

  private func isWhole(_ ids: [Int]) -> Bool {
    ids.first.map { ids == Array($0..<$0 + 30) } ?? false
  }

  private func sqlite(_ script: String, on path: String) async throws {
    try await sandbox.run(
      "python3", "-c",
      "import sqlite3,sys; c=sqlite3.connect(sys.argv[1]); c.executescript(sys.argv[2]); c.close()",
      path, script)
  }

  @Test func aKillAtAnyMomentLeavesAWholeList() async throws {
    var random = SeededGenerator(seed: 1)
    let duration = try await ContinuousClock().measure {
      try await sandbox.run("syncworker", "once")
    }
    for _ in 0..<36 {
      sandbox.rank(random.int(1...200)...240)
      let worker = try Child(["syncworker", "once"], in: sandbox)
      try await Alarm.sleep(for: min(duration, .milliseconds(300)) * (random.fraction() * 1.2))
      worker.signal(SIGKILL)
      try await worker.finish()
      #expect(isWhole(try sandbox.ids()?.compactMap { Int($0) } ?? []))
    }
    #expect(try await sandbox.run("syncworker", "once").errors == "")
    #expect(try sandbox.sql("PRAGMA integrity_check") == ["ok"])
  }

  @Test func readerProcessesBesideOverlappingWritersSeeOnlyWholePages() async throws {
    let loop = "until [ -e stop ]; do syncquery list hn/top --json || echo failed; done"
    let readers = try (0..<3).map { _ in try Child(["sh", "-c", loop], in: sandbox) }
    for start in 2...9 {
      sandbox.rank(start...240)
      for writer in try (0..<2).map({ _ in try Child(["syncworker", "once"], in: sandbox) }) {
        #expect(try await writer.finish().code == 0)
      }
    }
    try sandbox.write("", to: "stop")
    for reader in readers {
      let pages = try await reader.finish().output.parts("\n").dropLast().map {
        JSON(text: $0)?["entries"].array?.compactMap { $0["id"].int }
      }
      #expect(!pages.isEmpty && pages.allSatisfy { isWhole($0 ?? []) })
    }
  }

  @Test(.enabled(if: getuid() == 0)) func anotherUserReadsAndAsksWithoutTheRightToWrite()
    async throws
  {
    try await sandbox.run(
      "sh", "-c", "cp \(Child.binaries)/syncquery \(Child.binaries)/syncworker . && chmod -R a+rX ."
    )
    func asNobody(_ line: String) async throws -> Child.Result {
      try await Child(
        "setpriv --reuid=65534 --regid=65534 --clear-groups ./\(line)".words, in: sandbox
      ).finish()
    }
    #expect(try await asNobody("syncquery list hn/top --json").json["entries"].array?.count == 30)
    #expect(try await asNobody("syncworker once").errors.contains("no worker is running"))
    let daemon = try await sandbox.daemon()
    #expect(try await asNobody("syncworker once").output.contains("62 not modified"))
    #expect(try await asNobody("syncquery more hn/top --wait").code == 0)
    #expect(try sandbox.ids()?.count == 60)
    daemon.signal(SIGTERM)
  }

  @Test(arguments: ["seek=0", "seek=1"]) func aCorruptCacheIsMovedAsideWithOneWarning(
    offset: String
  ) async throws {
    // This moves the log into the file.
    try await sandbox.run("syncworker", "prune")
    try await sandbox.run(
      "dd", "if=/dev/urandom", "of=" + sandbox.database, "bs=4096", offset, "count=30",
      "conv=notrunc")
    #expect(try await sandbox.run("syncquery", "list", "hn/top").code == 3)
    let result = try await sandbox.run("syncworker", "once", "--due")
    #expect(
      result.code == 0 && result.errors.parts("\n").count == 2
        && result.errors.contains("is damaged"))
    #expect(try sandbox.ids()?.count == 30 && Path.exists(sandbox.database + ".corrupt"))
  }

  @Test(arguments: [
    "rm cache/cache.db", "rm -r cache", "rm cache/cache.db-wal",
    "syncworker snapshot copy && mv copy cache/cache.db",
  ])
  func theDaemonNoticesADeletedOrReplacedCache(command: String) async throws {
    let daemon = try await sandbox.daemon()
    let reader = try Child(["syncquery", "watch", "hn/top"], in: sandbox)
    try await eventually { !reader.output.isEmpty }
    defer { withExtendedLifetime((reader, daemon)) {} }
    try await sandbox.run("sh", "-c", command)
    try await eventually { daemon.errors.contains("deleted or replaced") }
    try await eventually {
      try sandbox.ids()?.count == 30 && CacheReader(path: sandbox.database).workerState == .daemon
    }
  }

  @Test(arguments: [
    ("other.db", "CREATE TABLE mine (x)", "another program"),
    ("cache/cache.db", "PRAGMA user_version = 99", "newer"),
  ])
  func aDatabaseThatIsNotOursToWriteIsLeftUntouched(path: String, script: String, message: String)
    async throws
  {
    try await sqlite(script, on: path)
    let before = try await sandbox.run("cksum", path).output
    let result = try await sandbox.run("syncworker", "once", "--database", path)
    #expect(result.code == 3 && result.errors.contains(message))
    #expect(try await sandbox.run("cksum", path).output == before)
  }

  @Test func aCacheWhoseSidecarsAreGoneIsReadWithoutCreatingThem() async throws {
    try await sqlite("SELECT * FROM lists", on: sandbox.database)
    #expect(try sandbox.ids()?.count == 30)
    #expect(!Path.exists(sandbox.database + "-wal"))
  }

  @Test func theDaemonRecoversWhenItsFilesAreDeletedWhileItMakesThemAnew() async throws {
    let daemon = try await sandbox.daemon()
    for _ in 1...10 {
      try await sandbox.run("rm", "-r", "cache")
      try await eventually { try sandbox.ids()?.count == 30 }
    }
    daemon.signal(SIGTERM)
  }

  @Test(arguments: [("log-replacer", "replaced\n"), ("folder-remover", "removed\n")])
  func filesThatGoAwayWhileTheCacheIsBeingOpenedAreMadeAgain(preload: String, deed: String)
    async throws
  {
    try await sandbox.run("rm", "-r", "cache")
    let result = try await sandbox.run(
      "syncworker", "once", "--quiet", environment: sandbox.preloading(preload))
    #expect(result.output == deed)
    #expect(result.code == 0)
    #expect(try sandbox.ids()?.count == 30)
  }

  @Test func aLinkToACacheThatIsNotThereYetAdmitsOneDaemon() async throws {
    try await sandbox.run("sh", "-c", "rm -r cache/* && ln -s ../real.db cache/cache.db")
    let daemon = try await sandbox.daemon()
    #expect(try await sandbox.run("syncworker", "run").code == 3)
    daemon.signal(SIGTERM)
  }

  @Test func aLimitOnFileSizeLosesNothingAndWorkResumes() async throws {
    sandbox.origin.serve("/big", String(repeating: "x", count: 3_000_000))
    try sandbox.configure(["hn": sandbox.hackerNews(), "api": sandbox.urls("/big")])
    let result = try await sandbox.run("prlimit", "--fsize=2000000", "syncworker", "once")
    #expect(result.code == 3 && result.errors.contains("File too large"), "\(result)")
    #expect(try await sandbox.run("prlimit", "--fsize=2000000", "syncworker", "prune").code == 0)
    #expect(try sandbox.ids()?.count == 30)
    #expect(try await sandbox.run("syncworker", "once").code == 0)
  }

  @Test(CapacityTests.mayMount) func onAFullDiskNothingIsLostAndPruningStillRuns() async throws {
    let script = """
      mount -t tmpfs -o size=32m x cache && syncworker once -q || exit
      for n in 1 2 3 4 5 6; do syncworker get \(sandbox.origin.url)/big?$n >/dev/null; done
      cat /dev/zero >cache/filler 2>/dev/null
      syncworker once --config config.json hn >/dev/null 2>full.txt; syncworker get \(sandbox.origin.url)/big 2>>full.txt | wc -c
      syncquery list hn/top --limit 0 | cut -c1-6 | head -1
      sed 's/"limits":{}/"limits":{"max_size":"5MB"}/' config.json > small && cat small > config.json
      syncworker prune -q; echo pruned $?
      syncworker once >/dev/null; echo resumed $?; ls cache | grep ballast; grep -c 'disk is full' full.txt
      """
    sandbox.origin.serve("/big", String(repeating: "x", count: 2_000_000))
    let words = try await sandbox.run("unshare", "-rm", "sh", "-c", script).output.words
    #expect(
      words.dropLast() == ["2000000", "hn/top", "pruned", "0", "resumed", "0", "cache.db-ballast"])
    #expect(words.last != "0")
  }
}
