import FoundationEssentials
import Glibc
import SyncCore

extension Option {
  package static let quiet = Option("quiet", short: "q", "Log only errors, and print no summary.")
  package static let verbose = Option("verbose", short: "v", "Log each request too.")
  package static let logFormat = Option(
    "log-format", value: "FORMAT",
    "text, or json for one object a line.")
}

extension Invocation {
  /// The log on standard error, as the options ask for it.
  package func log(from usual: Log.Level = .warning, isDaemon: Bool = false) throws -> Log {
    let format = try logFormat(isDaemon: isDaemon)
    return Log(from: leastLevel(usual: usual)) { level, message in
      Terminal.complain(format.line(level, message))
    }
  }

  private func leastLevel(usual: Log.Level) -> Log.Level {
    if has(.verbose) { return .debug }
    if has(.quiet) { return .error }
    return usual
  }

  private func logFormat(isDaemon: Bool) throws -> LogFormat {
    let name = value(.logFormat) ?? "text"
    if name == "json" { return .json }
    guard name == "text" else { throw Option.logFormat.refusal(of: name, expected: "text or json") }
    guard isDaemon else { return .command(programName: program.name) }
    return logsToJournal ? .journal : .timestamped
  }

  /// The variable alone proves nothing: it is inherited when standard error is redirected.
  private var logsToJournal: Bool {
    var status = stat()
    guard fstat(STDERR_FILENO, &status) == 0 else { return false }
    return environment["JOURNAL_STREAM"] == "\(status.st_dev):\(status.st_ino)"
  }
}

private enum LogFormat {
  case command(programName: String)
  case timestamped
  /// For journald, which adds the time itself.
  case journal
  case json

  func line(_ level: Log.Level, _ message: String) -> Line {
    switch self {
    case .command(let programName):
      return Line("\(programName): \(message)", level.style)
    case .timestamped:
      return Line("\(Date().timestamp) \(level): \(message)", level.style)
    case .journal:
      return Line("<\(level.syslogPriority)>\(message)", level.style)
    case .json:
      let record: JSON = ["time": Date().timestamp, "level": "\(level)", "message": message]
      return Line(record.text)
    }
  }
}

extension Log.Level {
  fileprivate var style: Line.Style? {
    switch self {
    case .debug: .faint
    case .info, .notice: nil
    case .warning: .doubtful
    case .error: .bad
    }
  }

  fileprivate var syslogPriority: Int32 {
    switch self {
    case .debug: LOG_DEBUG
    case .info: LOG_INFO
    case .notice: LOG_NOTICE
    case .warning: LOG_WARNING
    case .error: LOG_ERR
    }
  }
}
