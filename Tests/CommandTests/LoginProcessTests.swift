import FoundationEssentials
import Glibc
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// A refresh token that works once, among processes that overlap, stop and are killed.
struct LoginProcessTests {
  let sandbox: Sandbox
  let authority: Authority

  init() throws {
    sandbox = try Sandbox()
    authority = Authority(in: sandbox)
    try sandbox.configure(["a": authority.userSource])
  }

  @Test func processesThatOverlapShareOneTokenInPrivateFiles() async throws {
    let commands = [["once"]] + Array(repeating: ["try", "a"], count: 5)
    let children = try commands.map { try Child(["syncworker"] + $0 + ["--verbose"], in: sandbox) }
    for child in children {
      let run = try await child.finish()
      #expect(run.code == 0 && !(run.output + run.errors).contains("made-up"), "\(run)")
    }
    #expect(authority.issued == 1)
    let folder = sandbox.folder + "/.local/state/syncworker"
    let files = try FileManager.default.contentsOfDirectory(atPath: folder)
    #expect(
      files.map { Path.status("\(folder)/\($0)").map { $0.st_mode & 0o777 } } == [0o600, 0o600])
  }

  @Test func aKillAtTheFirstUseOfATokenLosesNothing() async throws {
    sandbox.origin.interceptor.withLock { $0 = { $0.path == "/a" ? .stall : nil } }
    let worker = try Child(["syncworker", "once"], in: sandbox)
    try await eventually { !sandbox.origin.requests("/a").isEmpty }
    worker.signal(SIGKILL)
    try await worker.finish()
    sandbox.origin.interceptor.withLock { $0 = nil }
    authority.revokeAccess()
    #expect(try await sandbox.run("syncworker", "once").code == 0 && sandbox.ids("a") == ["2"])
  }

  @Test(arguments: [
    (["once"], SIGTERM), (["try", "a"], SIGINT), (["run"], SIGTERM), (["run"], SIGHUP),
  ])
  func aSignalWaitsForAReplyThatIsOnItsWay(arguments: [String], signal: Int32) async throws {
    sandbox.origin.route("/token") { [authority] request in
      let reply = authority.issue(for: request)
      return Reply { peer in
        // Longer than a daemon takes to stop. A request that is given up hangs up.
        if !peer.waitForHangUp(milliseconds: 2000) { peer.send(bytes: reply.body) }
      }
    }
    let worker = try Child(["syncworker"] + arguments, in: sandbox)
    try await eventually { authority.issued == 1 }
    worker.signal(signal)
    if signal != SIGHUP { try await worker.finish() }
    #expect(try await sandbox.run("syncworker", "try", "a").code == 0 && authority.issued == 1)
    withExtendedLifetime(worker) {}
  }
}
