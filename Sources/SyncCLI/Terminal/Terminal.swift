import CSyncSystem
import Glibc
import SyncCore

/// A line of output. Its style shows only on a terminal.
package struct Line: Sendable, ExpressibleByStringInterpolation {
  /// The raw values are ANSI codes.
  package enum Style: Int, Sendable {
    case strong = 1
    case faint = 2
    case bad = 31
    case good = 32
    case doubtful = 33
  }

  package let text: String
  package let style: Style?

  package init(_ text: String, _ style: Style? = nil) { (self.text, self.style) = (text, style) }
  package init(stringLiteral text: String) { self.init(text, nil) }
}

/// Standard output and error. All text passes through here, and loses whatever could drive a terminal.
package enum Terminal {
  /// Whoever read the output has seen enough, as `head` does. That ends a command quietly.
  package struct ClosedPipe: Error {}

  private static let allowsStyles =
    Environment.process["NO_COLOR"] == nil && Environment.process["TERM"] != "dumb"
  private static let showsProgress = Locked(false)

  /// The columns to wrap to.
  package static var width: Int {
    let columns = Int(sync_terminal_columns(STDOUT_FILENO))
    return columns < 20 ? 100 : min(columns, 120)
  }

  package static var isInteractive: Bool { isatty(STDOUT_FILENO) == 1 }

  package static func print(_ text: String) throws { try write(Array(text.printable.utf8) + [10]) }

  package static func print(lines: [Line]) throws {
    let isStyled = isInteractive && allowsStyles
    try write(lines.flatMap { render($0, isStyled: isStyled) })
  }

  package static func print(json: JSON) throws { try write(json.bytes + [10]) }

  package static func write(_ bytes: [UInt8]) throws {
    guard !File.write(bytes, to: STDOUT_FILENO) else { return }
    throw errno == EPIPE ? ClosedPipe() : Failure.system(.refused, "write the output")
  }

  package static func complain(_ line: Line) {
    show(progress: nil)
    File.write(
      render(line, isStyled: isatty(STDERR_FILENO) == 1 && allowsStyles), to: STDERR_FILENO)
  }

  /// Shows a passing line on standard error, if that is a terminal. Nil wipes it.
  package static func show(progress: String?) {
    guard isatty(STDERR_FILENO) == 1 else { return }
    showsProgress.withLock { isShown in
      guard progress != nil || isShown else { return }
      isShown = progress != nil
      File.write(
        Array(("\r" + TextLayout.pad(progress?.printableLine ?? "", to: 60) + "\r").utf8),
        to: STDERR_FILENO)
    }
  }

  /// For a command that waits long between lines: ends the process as soon as its reader has gone.
  package static func exitWhenOutputCloses() {
    detachThread {
      var output = pollfd(fd: STDOUT_FILENO, events: 0, revents: 0)
      while poll(&output, 1, -1) < 0 {}
      exit(0)
    }
  }

  private static func render(_ line: Line, isStyled: Bool) -> [UInt8] {
    let text = line.text.printableLine
    guard isStyled, let style = line.style else { return Array(text.utf8) + [10] }
    return Array("\u{1B}[\(style.rawValue)m\(text)\u{1B}[0m\n".utf8)
  }
}
