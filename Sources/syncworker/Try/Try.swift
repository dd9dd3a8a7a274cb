import SyncCLI
import SyncCache
import SyncCore
import SyncEngine
import SyncHTTP
import SyncSources

/// `syncworker try`.
struct Try: Sendable {
  /// A source or a filter may stand for hundreds of lists. Only so many are fetched.
  private static let listLimit = 10

  private let invocation: Invocation
  private let log: Log

  @Sendable static func run(_ invocation: Invocation) throws -> ExitCode {
    try Try(invocation: invocation, log: invocation.log(from: .notice)).run()
  }

  private func run() throws -> ExitCode {
    let subject = invocation.argument(0).trimmed
    if let url = WebURL(typed: subject) { return try propose(for: url) }
    if subject.isEmpty || subject.contains("://") {
      throw Failure(.usage, "expected a name, or a URL that starts with https:// or http://")
    }
    if subject.hasPrefix("@"), let page = WebURL("https://www.youtube.com/" + subject) {
      return try propose(for: page)
    }
    // A browser shows an address without its scheme. But a source's name may have dots too.
    let address = subject.cut(at: "/").head.contains(".") ? WebURL("https://" + subject) : nil
    let config: Config
    do {
      config = try Config.load(invocation.value(.config), environment: invocation.environment)
    } catch  where address != nil {
      throw Failure(.usage, "\(error)\nif you mean an address, start it with https://")
    }
    if let address, (try? config.lists(named: subject)) == nil { return try propose(for: address) }
    try config.checkIsNotMistakenForLocalFile()
    guard !invocation.has(.header) else {
      throw Failure(.usage, "-H goes with a URL; a source's headers are in the config")
    }
    return try show(config.lists(named: subject), of: config, printing: Terminal.print(lines:))
  }

  // MARK: An address

  private func propose(for url: WebURL) throws -> ExitCode {
    // As in a source, the transport negotiates compression.
    let headers = try invocation.headers().filter { !$0.name.equalsIgnoringCase("Accept-Encoding") }
    let discovery = Discovery(of: url, headers: headers)
    let secrets = discovery.secrets
    let proposal: Proposal
    do {
      proposal = try Loop.wait {
        let probe = try await Probe(
          headers: headers, secrets: secrets, client: invocation.makeClient(log: log),
          clock: .system)
        return try await discovery.proposal { try await probe.reply(to: $0) }
      }
    } catch let failure as Failure {
      let message = Secrets.scrub(failure.prefixed(url.redacted).description, of: secrets)
      throw Failure(failure.kind, message.printableLine)
    }
    let preview = Preview(secrets: secrets)
    tell(preview.lines(ofNotes: proposal.notes))
    var exitCode = ExitCode.done
    if let entries = proposal.entries {
      tell(preview.lines(of: entries))
    } else {
      let environment = proposal.environment(from: invocation.environment)
      let config = try Config(proposal.config.text, path: nil, environment: environment)
      tell([""])
      exitCode = try show(config.lists(named: proposal.name), of: config, printing: tell)
    }
    tell([""] + Self.instructions(for: proposal))
    try Terminal.print(proposal.config.indentedText)
    return exitCode
  }

  private static func instructions(for proposal: Proposal) -> [Line] {
    let variables = proposal.variables.map { Line("Set $\($0.name) to \($0.meaning).") }
    return variables + [
      "Add this source to ~/.config/syncworker/config.json. Then run `syncworker once`."
    ]
  }

  /// Standard output is for the config alone.
  private func tell(_ lines: [Line]) {
    guard !invocation.has(.quiet) else { return }
    for line in lines { Terminal.complain(line) }
  }

  // MARK: Configured lists

  private func show(
    _ named: [ConfiguredList], of config: Config, printing print: ([Line]) throws -> Void
  ) throws -> ExitCode {
    let members = named.flatMap(config.listsFetched).unique(by: \.name)
    let fetched = Array(members.prefix(Self.listLimit))
    // A whole source's `latest` would only repeat its other lists.
    let shown = named.count == 1 ? named : fetched
    let trial = try Trial(
      fetching: fetched, showing: shown, under: config, invocation: invocation, log: log)
    let preview = Preview(secrets: config.sources.flatMap(\.secrets))
    var lines = Array(trial.pages.map(preview.lines(of:)).joined(separator: [""]))
    if members.count > fetched.count {
      let others = members.dropFirst(fetched.count).map(\.name)
      lines += ["", "Not fetched: \(others.enumeration). Name one to try it."]
    }
    try print(lines)
    for failure in trial.failures { log.error(failure.description) }
    return trial.failures.isEmpty ? .done : .failed
  }
}
