import Glibc
import SyncCache
import SyncCore

extension Program {
  /// Runs the process's command line, and exits.
  package func main() -> Never {
    signal(SIGPIPE, SIG_IGN)
    // Dispatch tries to raise the priority of its timer thread, which only root may, and would tell the system log.
    setenv("LIBDISPATCH_LOG", "NO", 0)
    // Nothing is buffered, and `exit` would tear OpenSSL down under the thread that is still closing connections.
    _exit(runCommandLine().rawValue)
  }

  private func runCommandLine() -> ExitCode {
    var log = Log(from: .error) { Terminal.complain("\(name): \($1)") }
    do {
      let invocation = try Invocation(
        Array(CommandLine.arguments.dropFirst()), program: self, environment: .process)
      log = try invocation.log()
      return try run(invocation)
    } catch is Terminal.ClosedPipe {
      return .done
    } catch {
      for line in "\(error)".parts("\n") { log.error(line) }
      return ExitCode(error)
    }
  }

  private func run(_ invocation: Invocation) throws -> ExitCode {
    if invocation.has(.version) {
      try Terminal.print("\(name) \(productVersion)")
    } else if invocation.has(.help) {
      try Terminal.print(invocation.command.map(help(for:)) ?? help)
    } else if let command = invocation.command {
      return try command.run(invocation)
    } else {
      for line in help.parts("\n") { Terminal.complain(Line(line)) }
      return .usage
    }
    return .done
  }

  private var help: String {
    """
    \(name): \(summary)

    Usage: \(name) COMMAND [OPTIONS]

    Commands:
    \(Self.columns(commands.map { ($0.synopsis, $0.summary.cut(at: ".").head + ".") }))

    Options:
    \(Self.columns(options.map { ($0.synopsis, $0.summary) }))

    Example:
      \(name) \(commands.first?.example ?? "")

    For more on a command: \(name) COMMAND --help
    """
  }

  private func help(for command: Command) -> String {
    """
    Usage: \(name) \(command.synopsis) [OPTIONS]

    \(TextLayout.wrap(command.summary, width: 80).joined(separator: "\n"))

    Options:
    \(Self.columns((command.options + options).map { ($0.synopsis, $0.summary) }))

    Example:
      \(name) \(command.example)
    """
  }

  private static func columns(_ rows: [(String, String)]) -> String {
    let width = (rows.map(\.0.count).max() ?? 0) + 2
    return rows.flatMap { term, meaning in
      TextLayout.wrap(meaning, width: 98 - width).enumerated().map {
        "  " + TextLayout.pad($0 == 0 ? term : "", to: width) + $1
      }
    }.joined(separator: "\n")
  }
}

extension ExitCode {
  fileprivate init(_ error: any Error) {
    if let error = error as? CacheError {
      self =
        [.unreadable, .damaged, .notQueued].contains(error.code)
        ? .cache : error.code == .notFound ? .missing : .failed
      return
    }
    switch Failure(error).kind {
    case .usage: self = .usage
    case .cache: self = .cache
    case .missing: self = .missing
    default: self = .failed
    }
  }
}
