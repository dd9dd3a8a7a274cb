import CSyncSystem
import FoundationEssentials
import Glibc
import SyncCLI
import SyncCache
import SyncCore
import SyncEngine
import SyncHTTP

/// `syncworker once`: one cycle, run here or by the worker that has the cache.
struct Once: Sendable {
  /// How often a request is made to a running worker that keeps losing it.
  private static let attemptLimit = 3

  let setup: Setup
  /// An empty name stands for all lists.
  let names: [String]
  let output: CycleOutput
  private let isDue: Bool
  /// What it prints is mailed.
  private let isQuietCron: Bool

  @Sendable static func run(_ invocation: Invocation) throws -> ExitCode {
    // Each thread's heap would grow a page at a time. Unlike the daemon, this need not give it back.
    mallopt(M_TOP_PAD, 8 << 20)
    if !invocation.has(.due) { Transport.prepare() }
    return try Once(invocation).run()
  }

  private init(_ invocation: Invocation) throws {
    isDue = invocation.has(.due)
    if isDue, !invocation.arguments.isEmpty { throw Failure(.usage, "--due takes no names") }
    setup = try Setup(invocation, log: invocation.log(from: isDue ? .warning : .notice))
    names = invocation.arguments.isEmpty ? [""] : invocation.arguments.unique()
    isQuietCron = isDue && !invocation.has(.verbose)
    output = CycleOutput(
      isQuiet: invocation.has(.quiet) || isQuietCron,
      logsJSON: invocation.value(.logFormat) == "json")
  }

  private func run() throws -> ExitCode {
    let lists = try names.flatMap(setup.config.lists(named:))
    let lock = WorkerLock(setup.location)
    defer { withExtendedLifetime(lock) {} }
    let path = setup.location.path
    let mayWork = mayWork
    var losses = 0
    while try !(mayWork && lock.acquire()) {
      try setup.checkOwner()
      if isDue, setup.layout.workerState != .stopped { return .done }
      if let code = try setup.withReader(askRunningWorker) { return code }
      let state = setup.layout.workerState
      if state == .daemon { losses += 1 }
      guard losses < Self.attemptLimit else {
        throw Failure(.cache, "the running worker cannot write \(path); see its log")
      }
      guard mayWork || state != .stopped else {
        throw Failure(
          .cache,
          """
          this user may not write \(path), and no worker is running; the request waits for its \
          next run
          """)
      }
    }
    guard isDue else { return try work(on: .lists(lists)) }
    return try work(on: .due, sinceLastRun: lock.noteScheduledRun(at: Date()))
  }

  /// Someone who may not write the service's cache can still ask the service, if it has an inbox.
  private var mayWork: Bool {
    let mayWrite = access(setup.location.path, W_OK) == 0 || errno == ENOENT
    return mayWrite || !Path.exists(setup.layout.inbox)
  }

  private func work(on selection: Worker.Selection, sinceLastRun gap: Duration? = nil) throws
    -> ExitCode
  {
    let signals = setup.config.hasRefreshToken ? Stopping.watchSignals() : []
    defer { withExtendedLifetime(signals) {} }
    let (report, news) = try setup.withStore { store in
      let worker = try await Worker(config: setup.config, services: setup.makeServices(store))
      for advice in setup.config.advice { setup.log.notice(advice) }
      if let gap { try await worker.allow(forRunsEvery: gap) }
      let report = try await output.showing(progress: { worker.progress }) {
        try await worker.runOnce(selection)
      }
      return (report, isQuietCron ? await worker.news(in: report) : report)
    }
    output.printTable(of: report)
    for failure in news.failures { setup.log.error(failure.description) }
    let failures = report.outcomes.compactMap(\.failure)
    if failures.contains(where: { $0.kind == .cache }) { return .cache }
    return failures.isEmpty ? .done : .failed
  }
}
