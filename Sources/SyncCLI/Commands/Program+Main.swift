import Glibc
import SyncCore

extension Program {
  /// Runs the process's command line, and exits.
  package func main() -> Never {
    signal(SIGPIPE, SIG_IGN)

    // Dispatch tries to raise the priority of its timer thread, which only root may, and would
    // tell the system log.
    let keepExistingValue: Int32 = 0
    setenv("LIBDISPATCH_LOG", "NO", keepExistingValue)

    let exitCode = runCommandLine()
    // Nothing is buffered, and `exit` would tear OpenSSL down under the thread that is still
    // closing connections.
    _exit(exitCode.rawValue)
  }

  private func runCommandLine() -> ExitCode {
    // This log serves until the options have said which one they want.
    var log = Log(from: .error) { _, message in
      Terminal.complain("\(name): \(message)")
    }
    do {
      let words = Array(CommandLine.arguments.dropFirst())
      let invocation = try Invocation(words, program: self, environment: .process)
      log = try invocation.log()
      return try run(invocation)
    } catch is Terminal.ClosedPipe {
      return .done
    } catch {
      for line in "\(error)".parts("\n") {
        log.error(line)
      }
      return ExitCode(error)
    }
  }

  private func run(_ invocation: Invocation) throws -> ExitCode {
    if invocation.has(.version) {
      try Terminal.print("\(name) \(productVersion)")
      return .done
    }
    if invocation.has(.help) {
      let text = invocation.command.map(help(for:)) ?? help
      try Terminal.print(text)
      return .done
    }
    guard let command = invocation.command else {
      for line in help.parts("\n") {
        Terminal.complain(Line(line))
      }
      return .usage
    }
    return try command.run(invocation)
  }
}
