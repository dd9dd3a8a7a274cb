import CSyncSystem
import Glibc

/// A user's command line, for `sh -c`. It shares this process's output.
package struct ShellCommand: Sendable {
  private static let closeOnExec: UInt32 = 1

  private let line: String

  package init(_ line: String) {
    self.line = line
  }

  /// Waits for it to end, and throws unless it has exited 0.
  package func run(input: [UInt8], environment: Environment) throws(Failure) {
    // Unlike a pipe, a file takes any input whether or not the command reads it.
    let file = memfd_create("input", Self.closeOnExec)
    guard file >= 0 else { throw .system(.refused, "give the command its input") }
    defer { close(file) }
    guard File.write(input, to: file), lseek(file, 0, SEEK_SET) == 0 else {
      throw .system(.refused, "give the command its input")
    }

    let child = try start(reading: file, environment: environment)
    var status: Int32 = 0
    while waitpid(child, &status, 0) < 0 {
      guard errno == EINTR else { throw .system(.refused, "wait for the command") }
    }
    guard status != 0 else { return }
    let signal = status & 0x7F
    let ending = signal == 0 ? "exited \(status >> 8)" : "was ended by signal \(signal)"
    throw Failure(.refused, "the command \(ending)")
  }

  private func start(reading file: Int32, environment: Environment) throws(Failure) -> pid_t {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_adddup2(&actions, file, STDIN_FILENO)

    // This process ignores SIGPIPE, and its threads block signals. A shell expects neither.
    var attributes = posix_spawnattr_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    var signals = sigset_t()
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    sigaddset(&signals, SIGPIPE)
    posix_spawnattr_setsigdefault(&attributes, &signals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    // An ignored SIGCHLD is inherited, and would leave no exit code to wait for.
    signal(SIGCHLD, SIG_DFL)

    let arguments = ["sh", "-c", line].map { (word: String) in strdup(word) }
    let variables = environment.assignments.map { strdup($0) }
    defer { for text in arguments + variables { free(text) } }
    var child: pid_t = 0
    errno = posix_spawn(
      &child, "/bin/sh", &actions, &attributes, arguments + [nil], variables + [nil])
    guard errno == 0 else { throw .system(.refused, "start /bin/sh") }
    return child
  }
}
