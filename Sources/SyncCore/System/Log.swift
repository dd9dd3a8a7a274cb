/// Where messages for the operator go. Each is one printable line, whatever remote text it quotes.
package struct Log: Sendable {
  package enum Level: Int, Comparable, Sendable {
    /// Each request.
    case debug
    /// Progress, for the daemon's log.
    case info
    /// A lasting condition worth knowing of, which cron should not mail on every run.
    case notice
    case warning
    /// Something that was asked for has failed.
    case error

    package static func < (left: Level, right: Level) -> Bool { left.rawValue < right.rawValue }
  }

  private let least: Level
  private let write: @Sendable (Level, String) -> Void

  package init(from least: Level, _ write: @escaping @Sendable (Level, String) -> Void) {
    self.least = least
    self.write = write
  }

  package func debug(_ message: @autoclosure () -> String) { log(.debug, message) }
  package func info(_ message: @autoclosure () -> String) { log(.info, message) }
  package func notice(_ message: @autoclosure () -> String) { log(.notice, message) }
  package func warning(_ message: @autoclosure () -> String) { log(.warning, message) }
  package func error(_ message: @autoclosure () -> String) { log(.error, message) }

  private func log(_ level: Level, _ message: () -> String) {
    guard level >= least else { return }
    write(level, message().printableLine)
  }
}
