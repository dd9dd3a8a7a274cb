import FoundationEssentials
import Glibc
import SyncCache
import SyncCore

/// A real process, killed when this is released.
package final class Child: Sendable {
  package struct Result: Sendable {
    /// The exit code, or the negated signal.
    package let code: Int32
    package let output: String
    package let errors: String

    package var json: JSON { JSON(text: output) ?? .null }
  }

  /// Where the products are built.
  package static let binaries = Path.folder(of: Path.real("/proc/self/exe") ?? ".")

  package let pid: pid_t
  private let files: String
  private let exit = Promise<Int32>()

  package init(_ command: [String], in sandbox: Sandbox, environment extra: [String: String] = [:])
    throws
  {
    files = "\(sandbox.folder)/\(randomToken())"
    let path = "\(Self.binaries):\(Environment.process["PATH"] ?? "/usr/bin:/bin")"
    var base = [
      "PATH": path, "HOME": sandbox.folder, "SYNCWORKER_CONFIG": sandbox.configPath,
      "SYNCWORKER_DATABASE": sandbox.database,
    ]
    // The product runs with the same libcurl and SQLite as the tests.
    if command.first == "syncworker" || command.first == "syncquery" {
      base["LD_LIBRARY_PATH"] = Environment.process["LD_LIBRARY_PATH"]
    }
    let script = #"cd "$HOME" && exec "$@" >"$0.out" 2>"$0.err" </dev/null"#
    let arguments = (["sh", "-c", script, files] + command).map { strdup($0) }
    let variables = base.merging(extra) { _, new in new }.map { strdup("\($0)=\($1)") }
    defer { for text in arguments + variables { free(text) } }
    // Dispatch blocks signals on its threads, and a child would inherit that.
    var (attributes, none, pid) = (posix_spawnattr_t(), sigset_t(), pid_t())
    posix_spawnattr_init(&attributes)
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))
    errno = posix_spawn(&pid, "/bin/sh", nil, &attributes, arguments + [nil], variables + [nil])
    guard errno == 0 else { throw Failure.system(.usage, "start \(command)") }
    self.pid = pid
    detachThread { [pid, exit] in
      var status: Int32 = 0
      waitpid(pid, &status, 0)
      exit.resolve(.success(status & 0x7F == 0 ? status >> 8 : -(status & 0x7F)))
    }
  }

  deinit { signal(SIGKILL) }

  package var output: String { read(".out") }

  /// Without the loader's remark on a libcurl that has no symbol versions.
  package var errors: String {
    read(".err").parts("\n").filter { !$0.contains("no version information available") }.joined(
      separator: "\n")
  }

  /// What the process's descriptors lead to.
  package func openFiles() throws -> [String] {
    let folder = "/proc/\(pid)/fd"
    return try FileManager.default.contentsOfDirectory(atPath: folder).map {
      try FileManager.default.destinationOfSymbolicLink(atPath: "\(folder)/\($0)")
    }
  }

  /// The most bytes that it has had resident.
  package func peakMemory() throws -> Int {
    let words = try File.readText(userFile: "/proc/\(pid)/status").words
    guard
      let kibibytes = words.drop(while: { $0 != "VmHWM:" }).dropFirst().first.flatMap({ Int($0) })
    else { throw Failure(.missing, "the process has ended") }
    return kibibytes * 1024
  }

  /// The CPU time that it has used, in the kernel's ticks of 10 ms.
  package func ticks() throws -> Int {
    let fields = try File.readText(userFile: "/proc/\(pid)/stat").words
    return fields.dropFirst(13).prefix(2).compactMap { Int($0) }.reduce(0, +)
  }

  package func signal(_ number: Int32) { if !exit.isResolved { kill(pid, number) } }

  @discardableResult
  package func finish() async throws -> Result {
    let limit = Alarm(after: .seconds(120)) { [pid] in kill(pid, SIGKILL) }
    defer { withExtendedLifetime(limit) {} }
    return Result(code: try await exit.value(), output: output, errors: errors)
  }

  private func read(_ suffix: String) -> String {
    String(utf8: (try? File.read(userFile: files + suffix)) ?? [])
  }
}

extension Sandbox {
  @discardableResult
  package func run(_ command: String..., environment: [String: String] = [:]) async throws
    -> Child.Result
  {
    try await Child(command, in: self, environment: environment).finish()
  }

  /// Starts `syncworker run`, and waits until it has loaded every list.
  package func daemon(environment: [String: String] = [:]) async throws -> Child {
    let daemon = try Child(["syncworker", "run"], in: self, environment: environment)
    try await eventually {
      let status = try CacheReader(path: database).status()
      return status?.worker == .daemon && status?.lists.isEmpty == false
        && status?.lists.allSatisfy(\.isReadable) == true
    }
    return daemon
  }

  /// The ids on a list, read as an app would.
  package func ids(_ list: String = "hn/top") throws -> [String]? {
    try CacheReader(path: database).uncountedList(list, page: nil)?.entries.map(\.id)
  }
}
