import SyncCore
import SyncTestSupport
import Testing

/// `syncquery new` with `--exec` and `--from-now`, and under a list's new name.
struct ExecTests {
  /// Notes the title, unless there is a file of that name.
  private static let notifier =
    #"[ ! -e "$SYNCWORKER_TITLE" ] && echo "$SYNCWORKER_TITLE" >>handled"#

  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.configure(["a": sandbox.api("a")])
  }

  private func show(_ ids: String) async throws {
    sandbox.offer("a", ids)
    try await sandbox.run("syncworker", "once")
  }

  @discardableResult
  private func new(_ options: String..., on list: String = "a") async throws -> Child.Result {
    try await Child(["syncquery", "new", list, "--cursor", "cursor"] + options, in: sandbox)
      .finish()
  }

  private func text(of file: String) -> String {
    (try? File.readText(userFile: "\(sandbox.folder)/\(file)")) ?? ""
  }

  @Test(arguments: ["stays", "p"])
  func anEntryThatFailsComesFirstNextTimeAlsoAfterItHasLeft(failing: String) async throws {
    for ids in ["stays", "passed stays", "stays p q"] { try await show(ids) }
    try sandbox.write("", to: failing)
    let result = try await new("--exec", Self.notifier)
    #expect(result.code == 1 && result.errors.contains(#"exited 1 for "\#(failing)""#))
    try await show("r")
    try await sandbox.run("rm", failing)
    for _ in 1...2 { #expect(try await new("--exec", Self.notifier).code == 0) }
    #expect(text(of: "handled").words == ["stays", "p", "q", "r"])
  }

  @Test func noEntryCanBlockTheCommandOrBecomePartOfIt() async throws {
    let title = "$(touch ran) \0" + String(repeating: "é", count: 200_000)
    sandbox.offer("a", [item("1", ["title": title, "text": title, "score": 7])])
    try await sandbox.run("syncworker", "once")
    let command = #"printf %s "$SYNCWORKER_SCORE|$SYNCWORKER_URL|$SYNCWORKER_TITLE" >seen"#
    #expect(try await new("--exec", command).code == 0)
    #expect(text(of: "seen").hasPrefix("7||$(touch ran) é") && text(of: "seen").utf8.count < 4096)
    #expect(!Path.exists(sandbox.folder + "/ran"))
  }

  @Test func theCommandGetsTheJSONLineAndItsSignalsAsUsual() async throws {
    try await show("1")
    let result = try await new("--exec", "cat; yes | head -n 1 >/dev/null")
    #expect(result.json["id"].string == "1" && result.errors == "")
  }

  @Test func aFollowerTriesAgainUntilItSucceeds() async throws {
    try await show("p q")
    try sandbox.write("", to: "q")
    let command = [
      "syncquery", "new", "a", "--cursor", "cursor", "--follow", "--exec", Self.notifier,
    ]
    let follower = try Child(command, in: sandbox)
    try await eventually { follower.errors.contains("trying again in 1s") }
    try await sandbox.run("rm", "q")
    try await eventually { text(of: "handled").words == ["p", "q"] }
  }

  @Test func commandsThatShareACursorHandleEachEntryOnce() async throws {
    try await show((1...30).ids.joined(separator: " "))
    async let first = new("--exec", Self.notifier)
    async let second = new("--exec", Self.notifier)
    #expect(try await [first.code, second.code] == [0, 0])
    #expect(text(of: "handled").words == (1...30).ids)
  }

  @Test func fromNowCountsOnlyForACursorThatIsNotThereYet() async throws {
    try await show("1")
    #expect(try await new("--from-now").output == "")
    try await show("2 1")
    #expect(try await new("--from-now", "--json").json["id"].string == "2")
  }

  @Test func aCursorFollowsItsListToAnotherName() async throws {
    try await show("1")
    try await new()
    try sandbox.configure(["b": sandbox.api("a")])
    try await show("2 1")
    #expect(try await new("--json", on: "b").json["id"].string == "2")
    #expect(text(of: "cursor").words.dropFirst() == ["b"])
  }
}
