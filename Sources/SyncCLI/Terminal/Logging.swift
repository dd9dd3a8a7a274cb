import FoundationEssentials
import Glibc
import SyncCore

extension Option {
  package static let quiet = Option("quiet", short: "q", "Log only errors, and print no summary.")
  package static let verbose = Option("verbose", short: "v", "Log each request too.")
  package static let logFormat = Option(
    "log-format", value: "FORMAT", "text, or json for one object a line.")
}

extension Invocation {
  /// The log on standard error, as the options ask for it. A daemon's lines carry the time, unless journald adds it.
  package func log(from usual: Log.Level = .warning, isDaemon: Bool = false) throws -> Log {
    let least: Log.Level = has(.verbose) ? .debug : has(.quiet) ? .error : usual
    let format = value(.logFormat) ?? "text"
    guard format == "text" || format == "json" else {
      throw Failure(.usage, "--log-format takes text or json, not \(format.quoted)")
    }
    var status = stat()
    let isJournal =
      fstat(STDERR_FILENO, &status) == 0
      && environment["JOURNAL_STREAM"] == "\(status.st_dev):\(status.st_ino)"
    return Log(from: least) { [name = program.name] level, message in
      let style: Line.Style? =
        level == .error ? .bad : level == .warning ? .doubtful : level == .debug ? .faint : nil
      if format == "json" {
        Terminal.complain(
          Line((["time": Date().timestamp, "level": "\(level)", "message": message] as JSON).text))
      } else if !isDaemon {
        Terminal.complain(Line("\(name): \(message)", style))
      } else {
        // The priorities of syslog count down from 7 for debug.
        Terminal.complain(
          Line(
            isJournal
              ? "<\(7 - level.rawValue)>\(message)" : "\(Date().timestamp) \(level): \(message)",
            style))
      }
    }
  }
}
