/// Where messages for the operator go. Each is one printable line, whatever remote text it quotes.
package struct Log: Sendable {
  package enum Level: Int, Comparable, Sendable {
    /// Progress, for the daemon's log.
    case info
    /// A lasting condition worth knowing of, which cron should not mail on every run.
    case advice
    case warning

    package static func < (left: Level, right: Level) -> Bool { left.rawValue < right.rawValue }
  }

  private let write: @Sendable (Level, String) -> Void

  package init(_ write: @escaping @Sendable (Level, String) -> Void) { self.write = write }

  package func info(_ message: String) { write(.info, message.printableLine) }
  package func advice(_ message: String) { write(.advice, message.printableLine) }
  package func warning(_ message: String) { write(.warning, message.printableLine) }
}
