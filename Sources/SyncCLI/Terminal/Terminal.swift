import CSyncSystem
import FoundationEssentials
import Glibc
import SyncCore

/// Standard output and error. All text passes through here, and loses whatever could drive a terminal.
package enum Terminal {
  /// The columns to wrap to.
  package static var width: Int {
    let columns = Int(sync_terminal_columns(STDOUT_FILENO))
    return columns < 20 ? 100 : min(columns, 120)
  }

  package static var isInteractive: Bool { isatty(STDOUT_FILENO) == 1 }

  package static func print(_ text: String) throws { try write(Array(text.printable.utf8) + [10]) }

  package static func print(_ lines: [String]) throws {
    if !lines.isEmpty { try print(lines.map(\.printableLine).joined(separator: "\n")) }
  }

  package static func print(json: JSON) throws { try write(json.bytes + [10]) }

  package static func write(_ bytes: [UInt8]) throws {
    // A reader that has seen enough, such as `head`, is no error.
    guard File.write(bytes, to: STDOUT_FILENO) || errno == EPIPE else {
      throw Failure.system(.refused, "write the output")
    }
  }

  package static func complain(_ line: String) { File.write(Array(line.printableLine.utf8) + [10], to: STDERR_FILENO) }
}

extension Log {
  /// For a command: the program's name, then the message.
  package static func standardError(of program: String, from least: Level) -> Log {
    Log { level, message in if level >= least { Terminal.complain("\(program): \(message)") } }
  }

  /// For the daemon: with the time, or under journald, which keeps its own, with a priority.
  package static func daemon(environment: Environment) -> Log {
    var status = stat()
    let isJournal =
      fstat(STDERR_FILENO, &status) == 0 && environment["JOURNAL_STREAM"] == "\(status.st_dev):\(status.st_ino)"
    return Log { level, message in
      let (priority, label) = level == .info ? (6, "") : level == .advice ? (5, "note: ") : (4, "warning: ")
      Terminal.complain(isJournal ? "<\(priority)>\(message)" : "\(Date().timestamp) \(label)\(message)")
    }
  }
}
