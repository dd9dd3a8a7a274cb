import Glibc
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// Who can read the cache, and whose config and secrets the worker goes by.
struct PrivacyTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    sandbox.offer("a", "1")
  }

  private func configure(_ source: JSON, _ keys: JSON = [:]) throws {
    try sandbox.write(keys.merging(["sources": ["a": source] as JSON]).text, to: "config.json")
  }

  private var login: JSON { sandbox.api("a", ["headers": ["X-User": "ann"] as JSON]) }

  private func filesOpenToOthers() async throws -> [String] {
    try await sandbox.run("find", "cache", "-mindepth", "1", "-perm", "/o=rwx").output.words
  }

  private func isOpenToOthers(_ name: String = "cache/cache.db") -> Bool {
    Path.status("\(sandbox.folder)/\(name)").map { $0.st_mode & S_IROTH != 0 } ?? false
  }

  @Test(arguments: [
    ("a?api_key=1", "{}", true), ("a", #"{"Cookie": "a=1"}"#, true),
    ("a", #"{"Accept": {"env": "HOME"}}"#, true), ("a", #"{"X-Key": {"env": "UNSET"}}"#, true),
    ("a?sort_key=date&v=9f2c41d7e8b34a60b5c1d2e3f4a59687", "{}", false),
    ("a", #"{"User-Agent": "me", "accept-language": "de"}"#, false),
  ])
  func aCredentialClosesTheCache(path: String, headers: String, isClosed: Bool) async throws {
    try configure(sandbox.api(path, ["headers": JSON(text: headers)]))
    let first = try await sandbox.run("syncworker", "once", "--due")
    #expect(isOpenToOthers() != isClosed && first.errors.contains("world_readable") == isClosed)
    #expect(try await !sandbox.run("syncworker", "once").errors.contains("world_readable"))
  }

  @Test(arguments: [("api_key", false), ("sort_key", true)])
  func soDoesAKeyInTheBody(name: String, isOpen: Bool) async throws {
    try configure(sandbox.api("a", ["body": JSON.object([JSON.Member(name, .string("k"))])]))
    try await sandbox.run("syncworker", "once")
    #expect(isOpenToOthers() == isOpen)
  }

  @Test func youTubesKeyDoesNot() async throws {
    try configure(sandbox.youTube(["channels": "@one", "api_key": ["env": "KEY"] as JSON]))
    try await sandbox.run("syncworker", "once", environment: ["KEY": FakeYouTube.key])
    #expect(isOpenToOthers())
  }

  @Test func anOpenCacheAndItsSnapshotAreClosedUntilTheConfigOpensThem() async throws {
    func run(_ source: JSON, _ keys: JSON = [:]) async throws -> [Bool] {
      try configure(source, keys)
      try await sandbox.run("syncworker", "once")
      try await sandbox.run("syncworker", "snapshot", "copy.db")
      return [isOpenToOthers(), isOpenToOthers("copy.db")]
    }
    #expect(try await run(sandbox.api("a")) == [true, true])
    let open = try await filesOpenToOthers()
    #expect(try await run(login) == [false, false])
    #expect(try await filesOpenToOthers() == [])
    #expect(
      try await run(sandbox.api("a")) == [false, false], "what it has fetched is still there")
    #expect(try await run(login, ["world_readable": true]).first == true)
    #expect(try await filesOpenToOthers().sorted() == open.sorted())
  }

  @Test(.enabled(if: geteuid() == 0)) func aReaderIsToldWhatToDoAndReadsInTheGroup() async throws {
    try configure(login)
    try await sandbox.run("syncworker", "once")
    try await sandbox.run("cp", Child.binaries + "/syncquery", ".")
    func read(groups: String) async throws -> Child.Result {
      try await sandbox.run(
        "setpriv", "--reuid=65534", "--regid=65534", groups, "./syncquery", "refresh", "a")
    }
    let refused = try await read(groups: "--clear-groups")
    #expect(refused.code == 3 && refused.errors.contains("join the group root"))
    #expect(try await read(groups: "--groups=0").code == 0)
  }

  @Test func aConfigInTheWorkingFolderIsNeverRead() async throws {
    let unnamed = ["SYNCWORKER_CONFIG": "", "SYNCWORKER_DATABASE": ""]
    try configure(sandbox.api("stray"))
    if !Path.exists("/etc/syncworker/config.json") {
      for command in ["check", "prune", "clear"] {
        let result = try await sandbox.run("syncworker", command, environment: unnamed)
        #expect(result.code == 2 && result.errors.contains("--config"))
      }
    }
    try await sandbox.run("mkdir", "-p", ".config/syncworker")
    let own: JSON = ["sources": ["a": sandbox.api("a")] as JSON]
    try sandbox.write(own.text, to: ".config/syncworker/config.json")
    try await sandbox.run("syncworker", "once", environment: unnamed)
    #expect(sandbox.origin.requests().map(\.path) == ["/a"])
  }

  @Test(.enabled(if: !Path.exists("/etc/syncworker/config.json")))
  func theDefaultsDoNotStandInForAMissingConfig() async throws {
    try configure(sandbox.api("a"))
    try await sandbox.run("syncworker", "once")
    try await sandbox.run("rm", "config.json")
    let result = try await sandbox.run(
      "syncworker", "prune", environment: ["SYNCWORKER_CONFIG": ""])
    #expect(try result.code == 2 && result.errors.contains("missing") && sandbox.ids("a") == ["1"])
  }

  @Test func aSnapshotBelongsToNoConfig() async throws {
    try configure(sandbox.api("a"))
    try await sandbox.run("syncworker", "once")
    try await sandbox.run("sh", "-c", "syncworker snapshot copy.db && cp config.json other.json")
    let result = try await sandbox.run(
      "syncworker", "once", "--config", "other.json", "--database", "copy.db")
    #expect(result.code == 0 && sandbox.origin.requests().last?.status == 304)
  }

  @Test func theDaemonReadsASecretsFileWhenItIsNeeded() async throws {
    try sandbox.write("one", to: "token")
    try configure(sandbox.api("a", ["headers": ["X-Token": ["file": "token"] as JSON] as JSON]))
    let daemon = try await sandbox.daemon()
    try sandbox.write("two", to: "token")
    try sandbox.write("{ half an edit", to: "config.json")
    #expect(try await sandbox.run("syncquery", "refresh", "a", "--wait").code == 0)
    #expect(sandbox.origin.requests().last?.headers["x-token"] == "two")
    daemon.signal(SIGTERM)
  }
}
