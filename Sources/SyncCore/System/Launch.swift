import CSyncSystem
import Glibc

/// How to start another program. Foundation's `Process` is not in FoundationEssentials.
struct Launch {
  private static let newSession: Int32 = 0x80

  /// The program comes first. One without a slash is looked for in its own `PATH`.
  let arguments: [String]
  let environment: Environment
  /// What it gets as its standard input, output and error, as far as those are not this process's.
  let streams: [Int32]
  /// If set, it runs there by itself: in a session of its own, with no terminal and no other open file.
  var folder: String?

  func start() throws(Failure) -> pid_t {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (number, stream) in zip(STDIN_FILENO..., streams) {
      posix_spawn_file_actions_adddup2(&actions, stream, number)
    }

    // This process ignores some signals, and its threads block them. No program expects that.
    var attributes = posix_spawnattr_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    var flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF
    var signals = sigset_t()
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    sigaddset(&signals, SIGPIPE)
    if let folder {
      posix_spawn_file_actions_addchdir_np(&actions, folder)
      posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1)
      flags |= Self.newSession
      sigfillset(&signals)
    }
    posix_spawnattr_setsigdefault(&attributes, &signals)
    posix_spawnattr_setflags(&attributes, Int16(flags))
    // An ignored SIGCHLD is inherited, and would leave no exit code to wait for.
    signal(SIGCHLD, SIG_DFL)

    let program = arguments.first ?? ""
    let words = arguments.map { strdup($0) }
    let variables = environment.assignments.map { strdup($0) }
    defer { for text in words + variables { free(text) } }
    var child: pid_t = 0
    errno = posix_spawn(
      &child, path(of: program), &actions, &attributes, words + [nil], variables + [nil])
    guard errno == 0 else { throw .system(.refused, "start \(program)") }
    return child
  }

  private func path(of program: String) -> String {
    guard !program.contains("/") else { return program }
    let folders = (environment["PATH"] ?? "/usr/bin:/bin").parts(":").compactMap(\.nonEmpty)
    let paths = folders.map {
      environment.resolve(Path.join($0, program), from: folder ?? Path.current)
    }
    let found = paths.first { Path.status($0)?.isRegularFile == true && access($0, X_OK) == 0 }
    return found ?? paths.first ?? ""
  }

  /// Waits for a child to end. Returns how it has failed, as in `exited 3`, or nil if it has not.
  static func reap(_ child: pid_t) -> String? {
    var status: Int32 = 0
    while waitpid(child, &status, 0) < 0 {
      guard errno == EINTR else { return "has left no exit code" }
    }
    guard status != 0 else { return nil }
    let signal = status & 0x7F
    return signal == 0 ? "exited \(status >> 8)" : "was ended by signal \(signal)"
  }
}
