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

    let launch = Launch(
      arguments: ["/bin/sh", "-c", line], environment: environment, streams: [file])
    if let ending = Launch.reap(try launch.start()) {
      throw Failure(.refused, "the command \(ending)")
    }
  }
}
