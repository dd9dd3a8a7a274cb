import Glibc
import SyncCLI
import SyncCache
import SyncCore
import SyncEngine

/// `syncworker once`: one cycle, run here or by the worker that has the cache.
struct Once {
  let setup: Setup
  let names: [String]

  @Sendable static func run(_ invocation: Invocation) throws -> ExitCode {
    let isDue = invocation.has(.due)
    guard !isDue || invocation.arguments.isEmpty else { throw Failure(.usage, "--due takes no names") }
    let setup = try Setup(
      invocation, log: .standardError(of: invocation.program.name, from: isDue ? .warning : .advice))
    let once = Once(setup: setup, names: invocation.arguments.isEmpty ? [""] : invocation.arguments.unique())
    let lists = try once.names.flatMap(setup.config.lists(named:))
    let lock = WorkerLock(setup.location)
    defer { withExtendedLifetime(lock) {} }
    // Someone who may not write the service's cache can still ask the service.
    let mayWork = access(setup.location.path, W_OK) == 0 || !Path.exists(setup.layout.inbox)
    while try !(mayWork && lock.acquire()) {
      try setup.checkOwner()
      if isDue, setup.layout.workerState != .stopped { return .done }
      if let code = try once.askRunningWorker(mayWork: mayWork) { return code }
    }
    return try once.work(on: isDue ? .due : .lists(lists), isQuiet: isDue)
  }

  private func work(on selection: Worker.Selection, isQuiet: Bool) throws -> ExitCode {
    let report = try setup.withStore { store in
      let services = Services(store: store, transport: setup.transport())
      let worker = try Worker(config: setup.config, services: services, executor: setup.executor)
      for advice in setup.config.advice { setup.log.advice(advice) }
      return try setup.executor.wait { try await worker.runOnce(selection) }
    }
    if !isQuiet { try Terminal.print(report.summary) }
    for failure in report.failures { setup.log.warning(failure.description) }
    return report.failures.contains { $0.kind == .cache } ? .cache : report.failures.isEmpty ? .done : .failed
  }

  /// Returns nil if the other worker has ended without answering, so that this one can take over.
  private func askRunningWorker(mayWork: Bool) throws -> ExitCode? {
    let layout = setup.layout
    guard Path.exists(layout.inbox) else {
      // The other worker has only just started.
      usleep(20_000)
      return nil
    }
    let reader = try setup.reader()
    let tickets = try names.map { try Inbox(layout).submit(WorkerRequest(.once, name: $0)) }
    let answers = try setup.executor.wait { () -> [Answer]? in
      let generation = Path.identity(layout.database)
      while true {
        let isOver = layout.workerState == .stopped || Path.identity(layout.database) != generation
        for await _ in reader.commits(for: .milliseconds(isOver ? 0 : 250)) {
          let answers = try tickets.compactMap(reader.answer(to:))
          if answers.count == tickets.count { return answers }
        }
        if isOver { return nil }
      }
    }
    guard let answers else {
      if mayWork || layout.workerState != .stopped { return nil }
      throw Failure(
        .cache,
        "this user may not write \(layout.database), and no worker is running; the request waits for its next run")
    }
    try Terminal.print(answers.flatMap { $0.summary.nonEmpty?.parts("\n") ?? [] })
    let errors = answers.compactMap(\.error)
    for line in errors.flatMap({ $0.description.parts("\n") }) { setup.log.warning(line) }
    return errors.isEmpty ? .done : .failed
  }
}
