import Glibc
import SyncCLI
import SyncCache
import SyncCore
import SyncEngine

/// `syncworker once`: one cycle, run here or by the worker that has the cache.
struct Once {
  /// How often a request is made again after the running worker has lost it.
  private static let attempts = 3

  let setup: Setup
  let names: [String]
  let isQuiet: Bool

  @Sendable static func run(_ invocation: Invocation) throws -> ExitCode {
    let isDue = invocation.has(.due)
    guard !isDue || invocation.arguments.isEmpty else {
      throw Failure(.usage, "--due takes no names")
    }
    let setup = try Setup(invocation, log: invocation.log(from: isDue ? .warning : .notice))
    let names = invocation.arguments.isEmpty ? [""] : invocation.arguments.unique()
    let once = Once(
      setup: setup, names: names,
      isQuiet: invocation.has(.quiet) || (isDue && !invocation.has(.verbose)))
    let lists = try names.flatMap(setup.config.lists(named:))
    let lock = WorkerLock(setup.location)
    defer { withExtendedLifetime(lock) {} }
    // Someone who may not write the service's cache can still ask the service.
    let mayWork =
      access(setup.location.path, W_OK) == 0 || errno == ENOENT || !Path.exists(setup.layout.inbox)
    var losses = 0
    while try !(mayWork && lock.acquire()) {
      try setup.checkOwner()
      if isDue, setup.layout.workerState != .stopped { return .done }
      if let code = try setup.withReader(once.askRunningWorker) { return code }
      if setup.layout.workerState == .daemon { losses += 1 }
      guard losses < attempts else {
        throw Failure(.cache, "the running worker cannot write \(setup.location.path); see its log")
      }
      guard mayWork || setup.layout.workerState != .stopped else {
        throw Failure(
          .cache,
          "this user may not write \(setup.location.path), and no worker is running; the request waits for its next run"
        )
      }
    }
    return try once.work(on: isDue ? .due : .lists(lists))
  }

  private func work(on selection: Worker.Selection) throws -> ExitCode {
    let report = try setup.withStore { store in
      let services = Services(store: store, transport: setup.transport())
      let worker = try Worker(config: setup.config, services: services, executor: setup.executor)
      for advice in setup.config.advice { setup.log.notice(advice) }
      return try wait(showing: { worker.progress }) { try await worker.runOnce(selection) }
    }
    printTable(of: report)
    for failure in report.failures { setup.log.error(failure.description) }
    return report.failures.contains { $0.kind == .cache }
      ? .cache : report.failures.isEmpty ? .done : .failed
  }

  /// Returns nil if the other worker has ended or lost the request, so that this one can take over or ask again.
  private func askRunningWorker(through reader: CacheReader) throws -> ExitCode? {
    let layout = setup.layout
    // The other worker may have only just started.
    while !Path.exists(layout.inbox) {
      guard layout.workerState != .stopped else { return nil }
      usleep(20_000)
    }
    let epoch = WorkerLock.epoch(of: layout)
    let tickets = try names.map { try Inbox(layout).submit(WorkerRequest(.once, name: $0)) }
    let answers = try wait(showing: { "waiting for the running worker" }) { () -> [Answer]? in
      while true {
        let isOver = layout.workerState == .stopped || WorkerLock.epoch(of: layout) != epoch
        for await _ in reader.commits(for: .milliseconds(isOver ? 0 : 250)) {
          let answers = try tickets.compactMap(reader.answer(to:))
          if answers.count == tickets.count { return answers }
        }
        if isOver { return nil }
      }
    }
    guard let answers else { return nil }
    printTable(of: Report(answers))
    if Set(try reader.lists().map(\.name)) != Set(setup.config.lists.map(\.name)) {
      setup.log.warning("the running worker has an earlier version of the config; send it SIGHUP")
    }
    let errors = answers.compactMap(\.error)
    for line in errors.flatMap({ $0.description.parts("\n") }) { setup.log.error(line) }
    return errors.isEmpty ? .done : .failed
  }

  private func wait<Value: Sendable>(
    showing progress: @escaping @Sendable () -> String,
    for work: @escaping @Sendable () async throws -> Value
  ) throws -> Value {
    guard !isQuiet, isatty(STDERR_FILENO) == 1, setup.invocation.value(.logFormat) != "json" else {
      return try setup.executor.wait(for: work)
    }
    defer { Terminal.show(progress: nil) }
    return try setup.executor.wait {
      try await withThrowingDiscardingTaskGroup { group in
        group.addTask {
          repeat {
            Terminal.show(progress: progress())
          } while (try? await Alarm.sleep(for: .milliseconds(100))) != nil
        }
        defer { group.cancelAll() }
        return try await work()
      }
    }
  }

  /// The exit code is the cycle's, also if nobody reads this.
  private func printTable(of report: Report) {
    guard !isQuiet else { return }
    let rows = report.outcomes.map { outcome in
      let milliseconds = Int(clamping: outcome.time.seconds * 1000)
      return [
        outcome.subject, outcome.entryCount.map(String.init) ?? "-",
        String(outcome.activity.downloaded),
        String(outcome.activity.notModified),
        milliseconds < 10_000 ? "\(milliseconds) ms" : outcome.time.brief,
      ]
    }
    let table = TextLayout.table(["LIST", "ENTRIES", "DOWNLOADED", "NOT MODIFIED", "TIME"], rows) {
      report.outcomes[$0].failure == nil ? nil : .bad
    }
    try? Terminal.print(lines: table + [Line(report.requestLine)])
  }
}
