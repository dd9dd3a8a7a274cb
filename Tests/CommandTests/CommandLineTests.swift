import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

struct CommandLineTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test func oneProcessFillsTheCacheAndAnotherReadsIt() async throws {
    #expect(try await sandbox.run("syncquery", "list", "hn/top").code == 4)
    #expect(try await sandbox.run("syncworker", "once").output.contains("62 downloaded"))
    #expect(
      try await sandbox.run("syncworker", "once").output.contains("62 not modified (hit rate 100%)")
    )
    let page = try await sandbox.run("syncquery", "--json", "list", "--limit=2", "hn/top").json
    #expect(page["entries"].array?.map { $0["position"].int } == [1, 2])
    let columns = try sandbox.sql("SELECT name FROM pragma_table_info('list_entries')")
    #expect(page["entries"].array?.first?.members?.map(\.key) == columns + ["discussion_url"])
    #expect(
      try await sandbox.run("syncquery", "status", "--json").json["requests"]["hit_rate"]
        == .number("0.5"))
    #expect(try await sandbox.run("syncquery", "health", "hn").code == 0)
    #expect(
      try await sandbox.run("syncquery", "metrics").output.contains(
        "syncworker_list_entries{list=\"hn/top\"} 30\n"))
  }

  @Test(arguments: [
    ("syncworker onse", 2, "did you mean \"once\""), ("syncworker once --deu", 2, "--due"),
    ("syncworker get", 2, "get URL"),
    ("syncworker --due prune", 2, "not an option of prune"),
    ("syncworker once hn/tpo", 4, "hn/top"),
    ("syncquery list a --page 0", 2, "from 1 up"), ("syncquery list a --limit", 2, "needs a value"),
    ("syncworker once --config none.json", 2, "none.json"),
    ("syncworker once --database config.json/a", 3, "Not a directory"),
  ])
  func aMistakeIsNamed(_ line: String, code: Int32, message: String) async throws {
    let result = try await Child(line.words, in: sandbox).finish()
    #expect(result.code == code && result.errors.contains(message), "\(result)")
  }

  @Test func logsCanBeQuietVerboseOrJSON() async throws {
    let quiet = try await sandbox.run("syncworker", "once", "--quiet")
    #expect(quiet.output + quiet.errors == "")
    let lines = try await sandbox.run("syncworker", "once", "-v", "--log-format", "json").errors
      .parts("\n").dropLast()
    #expect(lines.count == 62 && lines.allSatisfy { JSON(text: $0)?["level"].string == "debug" })
  }

  @Test func colourAndProgressAreForATerminalOnly() async throws {
    func onTerminal(_ variables: [String: String]) async throws -> String {
      try await sandbox.run(
        "script", "-qec", "syncworker once", "/dev/null", environment: variables
      ).output
    }
    let styled = try await onTerminal([:])
    #expect(
      styled.contains("\u{1B}[") && styled.contains(" to go") && styled.contains("NOT MODIFIED"))
    #expect(try await !onTerminal(["NO_COLOR": "1"]).contains("\u{1B}"))
    #expect(try await !sandbox.run("syncquery", "status").output.contains("\u{1B}"))
  }

  @Test func aClosedPipeEndsAQueryQuietly() async throws {
    try await sandbox.run("syncworker", "once")
    let result = try await sandbox.run(
      "bash", "-c", "set -o pipefail; syncquery watch hn/top | head -1")
    #expect(result.code == 0 && result.errors == "")
  }

  @Test func cronIsSilentUnlessAListFails() async throws {
    sandbox.origin.route("/v0/newstories.json", reply: Reply("", status: 500))
    let results = [
      try await sandbox.run("syncworker", "once", "--due"),
      try await sandbox.run("syncworker", "once", "--due"),
    ]
    #expect(
      results.map { "\($0.code) \($0.output)\($0.errors)" } == [
        "1 syncworker: hn/new: HTTP 500\n", "0 ",
      ])
    #expect(try await sandbox.run("syncquery", "health").code == 1)
  }

  @Test func anotherConfigIsRefusedUntilTheCacheIsReleased() async throws {
    try await sandbox.run("syncworker", "once")
    try sandbox.write("{\"sources\": {}}", to: "other.json")
    let refused = try await sandbox.run("syncworker", "prune", "--config", "other.json")
    #expect(
      refused.code == 2 && refused.errors.contains("config.json")
        && refused.errors.contains("other.json"))
    #expect(try sandbox.ids()?.count == 30)
    try await sandbox.run("syncworker", "clear")
    #expect(try await sandbox.run("syncworker", "once", "--config", "other.json").code == 0)
  }

  @Test(arguments: ["once", "run", "prune"])
  func anotherConfigsCacheIsNotUpgraded(command: String) async throws {
    let dump = Path.folder(of: #filePath) + "/../SyncStoreTests/Formats/1.sql"
    let script = """
      mkdir -p cache; sqlite3 cache/cache.db <\(dump); touch other.json
      sqlite3 cache/cache.db "REPLACE INTO setting VALUES ('config', '$PWD/other.json')"
      syncworker \(command) 2>/dev/null; echo $? $(sqlite3 cache/cache.db 'PRAGMA user_version')
      """
    #expect(try await sandbox.run("sh", "-c", script).output.words == ["2", "1"])
  }

  @Test func aThreadIsIndentedAndRemoteTextIsDefused() async throws {
    sandbox.change(item: 1, ["title": "a\u{1B}]0;x\u{7}\nb", "kids": [901]])
    sandbox.change(item: 901, ["type": "comment", "deleted": true, "kids": [902]])
    sandbox.change(
      item: 902, ["type": "comment", "by": "ann", "text": String(repeating: "word ", count: 30)])
    try sandbox.configure(["hn": sandbox.hackerNews(["threads": 1])])
    try await sandbox.run("syncworker", "once")
    #expect(
      try await sandbox.run("syncquery", "list", "hn/top").output.contains(
        " 1. a]0;x b (example.com)\n"))
    let lines = try await sandbox.run("syncquery", "show", "hn", "1").output.parts("\n")
    #expect(
      lines.contains("[removed]") && lines.count { $0.hasPrefix("  word") && $0.count <= 100 } == 2)
  }

  /// The benchmark uses the library alone. The server cleans markup with libxml2.
  @Test(arguments: [
    ("SyncReadBenchmark", ["libsqlite3"]), ("syncquery", ["libsqlite3", "libxml2", "libevent"]),
  ])
  func readersLinkOnlyTheLibrariesThatTheyNeed(program: String, needed: [String]) async throws {
    let linked = try await sandbox.run("ldd", Child.binaries + "/" + program).output
    let libraries = ["libsqlite3", "libxml2", "libevent", "libcurl", "libmd"]
    #expect(libraries.filter { linked.contains($0) } == needed)
  }

  @Test func completionsAndTheManualComeFromTheCommandTable() async throws {
    try await sandbox.run("syncworker", "once")
    let script =
      #"eval "$(syncquery completions bash)"; COMP_WORDS=(syncquery list hn/t); COMP_CWORD=2; _syncquery; echo $COMPREPLY"#
    #expect(try await sandbox.run("bash", "-c", script).output == "hn/top\n")
    #expect(try await sandbox.run("syncworker", "manual").output.contains("no\\-follow"))
  }

  @Test func fetchRefusesWhatItCannotGet() async throws {
    sandbox.offer("plain", [item("1")])
    try sandbox.configure([
      "hn": sandbox.hackerNews(), "plain": sandbox.api("plain"),
      "read": sandbox.api("plain", ["articles": 1]),
    ])
    try await sandbox.run("syncworker", "once")
    for (source, code, words) in [("hn", 0, ""), ("plain", 4, "cannot"), ("read", 4, "no entry")] {
      let run = try await sandbox.run("syncquery", "fetch", source, "7")
      #expect(run.code == code && (words.isEmpty || run.errors.contains(words)), "\(run)")
    }
  }

  @Test func aLabelIsEscapedWhateverFollowsItsQuote() async throws {
    sandbox.offer("a", [])
    let urls: JSON = ["q\"\u{301}": sandbox.origin.url + "/a"]
    try sandbox.configure(["a": ["type": "json", "urls": urls] as JSON])
    try await sandbox.run("syncworker", "once")
    let metrics = try await sandbox.run("syncquery", "metrics").output
    #expect(metrics.contains("{list=\"a/q\\\"\u{301}\"}"))
  }

  @Test func cronHearsOfALastingFailureOnceAndAlwaysGetsItsExitCode() async throws {
    try sandbox.configure(["a": sandbox.source("feed", "/missing")])
    let first = try await sandbox.run("syncworker", "once", "--due")
    #expect(first.code == 1 && first.errors.contains("HTTP 404"))
    try sandbox.tables.makeListsDue()
    let second = try await sandbox.run("syncworker", "once", "--due")
    #expect(second.code == 1 && second.errors == "")
  }
}
