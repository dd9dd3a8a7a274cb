import CSyncSystem
import Glibc
import SyncCore
import Synchronization

/// Standard output and error. All text passes through here, and loses whatever could drive a
/// terminal.
package enum Terminal {
  /// Whoever read the output has seen enough, as `head` does. That ends a command quietly.
  package struct ClosedPipe: Error {}

  private static let narrowestWidth = 20
  private static let defaultWidth = 100
  private static let widestWidth = 120
  private static let progressWidth = 60

  private static let isShowingProgress = Mutex(false)

  private static let allowsStyles: Bool = {
    let environment = Environment.process
    return environment["NO_COLOR"] == nil && environment["TERM"] != "dumb"
  }()

  // MARK: Standard output

  /// The columns to wrap to.
  package static var width: Int {
    let columns = Int(sync_terminal_columns(STDOUT_FILENO))
    guard columns >= narrowestWidth else { return defaultWidth }
    return min(columns, widestWidth)
  }

  package static var isInteractive: Bool { isatty(STDOUT_FILENO) == 1 }

  package static func print(_ text: String) throws {
    try write(Array(text.printable.utf8) + "\n".utf8)
  }

  package static func print(lines: [Line]) throws {
    let isStyled = isInteractive && allowsStyles
    try write(lines.flatMap { $0.bytes(isStyled: isStyled) })
  }

  package static func print(json: JSON) throws {
    try print(jsonBytes: json.bytes)
  }

  package static func print(jsonBytes: consuming [UInt8]) throws {
    jsonBytes += "\n".utf8
    try write(jsonBytes)
  }

  /// A pipe gets a server's bytes as they are, and a terminal only what is safe to show.
  package static func write(body: [UInt8]) throws {
    try write(isInteractive ? Array(String(utf8: body).printable.utf8) : body)
  }

  package static func write(_ bytes: [UInt8]) throws {
    if File.write(bytes, to: STDOUT_FILENO) { return }
    if errno == EPIPE { throw ClosedPipe() }
    throw Failure.system(.refused, "write the output")
  }

  /// For a command that waits long between lines: ends the process as soon as its reader has gone.
  package static func exitWhenOutputCloses() {
    detachThread {
      // With no events asked for, only an error or a hang-up ends the wait.
      var output = pollfd(fd: STDOUT_FILENO, events: 0, revents: 0)
      let noTimeout: Int32 = -1
      while poll(&output, 1, noTimeout) < 0 {}
      exit(ExitCode.done.rawValue)
    }
  }

  // MARK: Standard error

  private static var errorsGoToTerminal: Bool { isatty(STDERR_FILENO) == 1 }

  package static func complain(_ line: Line) {
    show(progress: nil)
    let isStyled = errorsGoToTerminal && allowsStyles
    File.write(line.bytes(isStyled: isStyled), to: STDERR_FILENO)
  }

  /// Shows a passing line on standard error, if that is a terminal. Nil wipes it.
  package static func show(progress: String?) {
    guard errorsGoToTerminal else { return }
    isShowingProgress.withLock { isShowing in
      guard progress != nil || isShowing else { return }
      isShowing = progress != nil
      let text = TextLayout.pad(progress?.printableLine ?? "", to: progressWidth)
      File.write(Array("\r\(text)\r".utf8), to: STDERR_FILENO)
    }
  }
}
