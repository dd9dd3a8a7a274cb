import FoundationEssentials
import Glibc
import SyncCore
import SyncTestSupport
import Testing

/// `syncquery new`, and its cursor file.
struct NewTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.configure(["a": sandbox.api("a"), "f": filter(from: "a")])
  }

  private func show(_ ids: String) async throws {
    sandbox.offer("a", ids)
    try await sandbox.run("syncworker", "once")
  }

  private func ids(in output: String) -> [String] {
    output.parts("\n").compactMap { JSON(text: $0)?["id"].string }
  }

  private func new(_ list: String = "f", file: String = "cursor") async throws -> [String] {
    let result = try await sandbox.run("syncquery", "new", list, "--cursor", file, "--json")
    #expect(result.code == 0 && result.errors == "")
    return ids(in: result.output)
  }

  private func cursorFiles() throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: sandbox.folder).filter {
      $0.hasPrefix("cursor")
    }
  }

  @Test func oneFileServesSeveralListsAndIsLeftAloneWithNothingNew() async throws {
    try await show("1 2")
    #expect(try await new() == ["1", "2"])
    try await show("3 1")
    #expect(try await new("a") == ["1", "3"])
    #expect(try await new() == ["3"])
    let identity = Path.identity(sandbox.folder + "/cursor")
    let result = try await sandbox.run("syncquery", "new", "f", "--cursor", "cursor")
    #expect(result.code == 0 && result.output + result.errors == "")
    #expect(
      try Path.identity(sandbox.folder + "/cursor") == identity && cursorFiles() == ["cursor"])
  }

  @Test func aSeqTakesThePlaceOfTheFile() async throws {
    try await show("1 2 3")
    let all = try await sandbox.run("syncquery", "new", "f", "--after", "0", "--json").output
    let first = try #require(all.parts("\n").first.flatMap(JSON.init(text:)))
    #expect(first["list"].string == "f" && first["source"].string == "a")
    let seq = try #require(first["seq"].scalarText)
    let rest = try await sandbox.run("syncquery", "new", "f", "--after", seq, "--json")
    #expect(ids(in: rest.output) == ["2", "3"])
  }

  @Test func theCursorStaysIfTheOutputIsNotWritten() async throws {
    try await show("1")
    let result = try await sandbox.run("sh", "-c", "syncquery new f --cursor cursor >/dev/full")
    #expect(try result.code == 1 && cursorFiles() == [])
    #expect(try await new() == ["1"])
  }

  @Test(arguments: [
    ("f", 2, "needs --cursor"), ("f --cursor cursor --after 1", 2, "either"),
    ("f --after soon", 2, "whole number"), ("g --cursor cursor", 4, "no list is named"),
    ("f --cursor config.json", 2, "left untouched"), ("f --cursor cache", 2, "not a regular file"),
    ("f --cursor cache/cache.db", 2, "not a cursor file"), ("g --follow", 4, "no list is named"),
    ("f --cursor nowhere/cursor", 2, "No such file"),
  ])
  func aMistakePrintsNoEntryAndChangesNoFile(words: String, code: Int32, cause: String) async throws
  {
    try await show("1")
    let result = try await sandbox.run("sh", "-c", "syncquery new \(words)")
    #expect(
      result.code == code && result.output == "" && result.errors.contains(cause), "\(result)")
    #expect(try cursorFiles() == [])
    #expect(try await sandbox.run("syncworker", "check").code == 0)
  }

  @Test func aFileAsPeopleMakeItWorksAndALinkAndPermissionsStay() async throws {
    try await show("1")
    try await sandbox.run("sh", "-c", "touch real && chmod 600 real && ln -s real cursor")
    #expect(try await new() == ["1"])
    try await sandbox.run("sed", "-i", #"s/^/\xEF\xBB\xBF/; s/$/\r/"#, "real")
    try await show("2")
    #expect(try await new() == ["2"])
    #expect(
      try await sandbox.run("stat", "-c", "%A", "real", "cursor").output
        == "-rw-------\nlrwxrwxrwx\n")
  }

  @Test func commandsThatShareAFileTakeTurns() async throws {
    try await show((1...200).ids.joined(separator: " "))
    let command = ["syncquery", "new", "f", "--cursor", "cursor", "--json"]
    var printed: [String] = []
    for child in try (1...8).map({ _ in try Child(command, in: sandbox) }) {
      printed += ids(in: try await child.finish().output)
    }
    #expect(printed == (1...200).ids)
  }

  @Test func followingWaitsForTheWorkerAndGoesOnThroughClearAndANewFile() async throws {
    let follower = try Child(["syncquery", "new", "f", "--follow", "--json"], in: sandbox)
    try await eventually { follower.errors.contains("waiting for a worker") }
    try await show("1")
    try await eventually { ids(in: follower.output) == ["1"] }
    try await sandbox.run("syncworker", "clear")
    try await show("2")
    try await eventually { ids(in: follower.output) == ["1", "2"] }
    try FileManager.default.removeItem(atPath: Path.folder(of: sandbox.database))
    try await show("3")
    try await eventually { ids(in: follower.output) == ["1", "2", "3"] }
    try sandbox.configure(["a": sandbox.api("a")])
    try await show("4")
    #expect(try await follower.finish().code == 4)
  }

  /// A follower would take its own files in the cache's folder for commits, and never rest.
  @Test func withNothingNewNoFileIsMade() async throws {
    try await show("1")
    try await sandbox.run("mkdir", "state")
    #expect(try await new(file: "state/cursor") == ["1"])
    try await sandbox.run("touch", "-d", "@1000", "state")
    #expect(try await new(file: "state/cursor") == [])
    #expect(try await sandbox.run("stat", "-c", "%Y", "state").output == "1000\n")
  }

  @Test func aFilterIsNoSourceOfEntries() async throws {
    try await show("1")
    for command in ["show", "fetch"] {
      let result = try await sandbox.run("syncquery", command, "f", "1")
      #expect(result.code == 4 && result.errors.contains("f is a filter"))
    }
  }

  @Test func aRunBesideADaemonSaysThatItsFilterIsAnEarlierOne() async throws {
    sandbox.offer("a", "1")
    let daemon = try await sandbox.daemon()
    #expect(try await sandbox.run("syncworker", "once").errors == "")
    try sandbox.configure(["a": sandbox.api("a"), "f": filter(from: "a", keys: ["where": "0"])])
    #expect(try await sandbox.run("syncworker", "once").errors.contains("send it SIGHUP"))
    daemon.signal(SIGHUP)
    try await eventually { try sandbox.ids("f") == [] }
  }

  @Test func textSaysWhereAnEntryOfAMixedListIsFromAndStaysText() async throws {
    sandbox.origin.serve(
      "/blog",
      """
      {"version": "1", "title": "A \\u001b[2JBlog",
       "items": [{"id": "1", "title": "Post", "url": "https://example.com/p"}]}
      """)
    try sandbox.configure([
      "blog": sandbox.source("feed", "/blog"), "hn": sandbox.hackerNews(),
      "f": filter(from: "blog", "hn/top"),
    ])
    try await sandbox.run("syncworker", "once")
    for command in ["list f", "new f --after 0"] {
      let output = try await sandbox.run("sh", "-c", "syncquery \(command)").output
      #expect(output.contains("Blog · ") && output.contains("Hacker News · "), "\(output)")
      #expect(!output.contains("\u{1B}"))
    }
    #expect(try await !sandbox.run("syncquery", "list", "hn/top").output.contains("Hacker News"))
  }
}
