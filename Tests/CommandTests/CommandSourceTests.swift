import Glibc
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// Sources that read a program's output.
struct CommandSourceTests {
  private static let helper = "sleep 100 & echo $! >helper; "

  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func script(_ line: String, _ keys: JSON = [:]) -> JSON {
    (["type": "json", "command": ["sh", "-c", line]] as JSON).merging(keys)
  }

  private func waitForEndOfHelper() async throws {
    let pid = try File.readText(userFile: sandbox.folder + "/helper").trimmed
    try await eventually {
      // Nothing may reap an orphan in a container.
      let state = try? File.readText(userFile: "/proc/\(pid)/stat").words.dropFirst(2).first
      return !pid.isEmpty && (state == nil || state == "Z")
    }
  }

  @Test func itsOutputIsTheDocumentAndItsArgumentsMeetNoShell() async throws {
    try sandbox.write(
      "<rss><channel><item><guid>p</guid><link>/relative</link></item></channel></rss>", to: "feed")
    try sandbox.configure([
      "f": ["type": "feed", "command": ["cat", "feed"]] as JSON,
      "j": ["type": "json", "command": ["printf", #"[{"id": "%s"}]"#, "$(id) *"]] as JSON,
    ])
    let elsewhere = ["sh", "-c", "cd / && syncworker once"]
    #expect(try await Child(elsewhere, in: sandbox).finish().code == 0)
    #expect(
      try sandbox.sql("SELECT id || coalesce(url, '') FROM entries ORDER BY 1") == ["$(id) *", "p"])
    let again = try await sandbox.run("syncworker", "once")
    #expect((again.output + again.errors).contains("2 not modified"), "\(again)")
  }

  @Test func itGetsItsOwnSecretsAndNoOthers() async throws {
    let listing =
      #"echo "[{\"id\": \"$PLAIN,$OWN,$FIRST,$SECOND,$THIRD,$YOUTUBE_API_KEY,$(ls /proc/$$/fd | xargs)\"}]""#
    sandbox.origin.serve("/b", "[]")
    try sandbox.configure([
      "a": script(listing, ["env": ["OWN": ["env": "FIRST"] as JSON] as JSON]),
      "b": sandbox.source("json", "/b", ["headers": ["X-Key": ["env": "SECOND"] as JSON] as JSON]),
      "c": script("echo []", ["env": ["THIRD": ["env": "THIRD"] as JSON] as JSON]),
    ])
    let variables = [
      "PLAIN": "0", "FIRST": "1", "SECOND": "2", "THIRD": "3", "YOUTUBE_API_KEY": "4",
    ]
    try await sandbox.run("syncworker", "once", environment: variables)
    // The shell has a pipe of its own.
    #expect(try sandbox.ids("a")?.first?.wholeMatch(of: /0,1,,,,,0 1 2( 3)?( 4)?/) != nil)
  }

  @Test(arguments: [
    (
      "echo '[]'; yes | head -99999 >&2; echo \"no $GH_TOKEN\u{1B}[2J\" >&2; exit 3",
      "y y no REDACTED"
    ),
    ("kill -9 $$", "ended by signal 9"), ("echo why >&2", "printed nothing; it says: why"),
    ("echo waiting >&2; sleep 100", "(timeout); it says: waiting"), ("yes >&2", "(timeout)"),
    ("yes", "(max_body)"), ("echo '[{'", "not JSON"),
  ])
  func aFailureIsNamedEndsTheGroupAndLeavesTheList(line: String, cause: String) async throws {
    try sandbox.configure(["a": script(#"echo '[{"id": 1}]'"#)])
    try await sandbox.run("syncworker", "once")
    let timeout = cause.contains("timeout") ? "2s" : "60s"
    try sandbox.configure(["a": script(Self.helper + line, ["timeout": timeout])])
    let run = try await sandbox.run(
      "syncworker", "once", environment: ["GH_TOKEN": "made-up-token"])
    #expect(run.code == 1 && run.errors.contains(cause) && !run.errors.contains("\u{1B}"), "\(run)")
    #expect(try sandbox.ids("a") == ["1"])
    try await waitForEndOfHelper()
  }

  @Test(arguments: [
    ["https://a.example/?api_key=made-up-key"], ["--db=postgres://ann:made-up-key@db/shop"],
    ["--token=made-up-key"], ["--api-key", "made-up-key"],
    ["curl -H 'Authorization: Bearer made-up-key'"],
  ])
  func aKeyInItsArgumentsIsNotQuoted(arguments: [String]) async throws {
    let command = ["sh", "-c", #"echo "no: $*" >&2; exit 1"#, "sh"] + arguments
    try sandbox.configure(["a": ["type": "json", "command": command.json] as JSON])
    let errors = try await sandbox.run("syncworker", "once").errors
    #expect(errors.contains("REDACTED") && !errors.contains("made-up"), "\(errors)")
    #expect(try await !sandbox.stores("made-up"))
  }

  @Test func aHelperThatHoldsItsOutputOpenIsNotWaitedFor() async throws {
    try sandbox.configure(["a": script(Self.helper + #"echo '[{"id": 1}]'"#)])
    #expect(try await sandbox.run("syncworker", "once").code == 0)
    try await waitForEndOfHelper()
  }

  @Test(arguments: [("once", SIGKILL), ("run", SIGTERM), ("run", SIGHUP)])
  func itEndsWithTheWorkerOrItsConfig(command: String, signal: Int32) async throws {
    // The worker takes a moment to tie the group to itself, and reads its output only then.
    try sandbox.configure([
      "a": script("head -c 200000 /dev/zero; " + Self.helper + "wait", ["timeout": "90s"])
    ])
    let worker = try Child(["syncworker", command], in: sandbox)
    try await eventually { Path.size(sandbox.folder + "/helper") > 0 }
    try sandbox.configure(["a": script("echo []")])
    worker.signal(signal)
    try await waitForEndOfHelper()
    withExtendedLifetime(worker) {}
  }

  @Test func itIsLookedForInItsOwnPath() async throws {
    try sandbox.write("#!/bin/sh\necho '[{\"id\": 1}]'\n", to: "tool")
    chmod(sandbox.folder + "/tool", 0o755)
    let source: JSON = [
      "type": "json", "command": ["tool"], "env": ["PATH": sandbox.folder] as JSON,
    ]
    try sandbox.configure(["a": source])
    try await sandbox.run("syncworker", "once")
    #expect(try sandbox.ids("a") == ["1"])
  }

  @Test func itsItemsCanHaveDetails() async throws {
    sandbox.origin.route("/d/*") { Reply(#"{"title": "\#($0.headers["x-key"] ?? "")"}"#) }
    let keys: JSON = ["each": sandbox.origin.url + "/d/{}", "headers": ["X-Key": "k"] as JSON]
    try sandbox.configure(["a": script("echo [1, 2]", keys)])
    try await sandbox.run("syncworker", "once")
    #expect(try sandbox.sql("SELECT id || title FROM entries ORDER BY 1") == ["1k", "2k"])
  }

  @Test(arguments: [
    (#"{"command": "ls -l"}"#, "list its words"), (#"{"command": []}"#, "expected a program"),
    (#"{"command": ["a", {"env": "B"}]}"#, #"give it secrets in "env""#),
    (#"{"command": ["a"], "url": "https://a.example"}"#, #"either "url" or "command""#),
    (#"{"command": ["a"], "pages": 2}"#, "pages: this goes with a URL"),
    (#"{"command": ["./missing"]}"#, "cannot start ./missing: No such file"),
  ])
  func aMistakeIsNamed(keys: String, problem: String) async throws {
    try sandbox.configure(["a": try #require(JSON(text: keys)).merging(["type": "json"])])
    #expect(try await sandbox.run("syncworker", "once").errors.contains(problem))
  }
}
