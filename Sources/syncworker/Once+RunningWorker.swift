import Glibc
import SyncCLI
import SyncCache
import SyncCore
import SyncEngine

// `syncworker once` beside the worker that has the cache.
extension Once {
  /// How often the other worker is looked for while nothing is committed.
  private static let checkInterval = Duration.milliseconds(250)

  /// Returns nil if the other worker has ended or lost the request, so that this one can take over
  /// or ask again.
  func askRunningWorker(through reader: CacheReader) throws -> ExitCode? {
    let layout = setup.layout
    // The other worker may have only just started.
    while !Path.exists(layout.inbox) {
      guard layout.workerState != .stopped else { return nil }
      usleep(20_000)
    }
    let epoch = WorkerLock.epoch(of: layout)
    let tickets = try names.map { try Inbox(layout).submit(WorkerRequest(.once, name: $0)) }
    let answers = try Loop.wait {
      try await output.showing(progress: { "waiting for the running worker" }) {
        try await self.answers(to: tickets, epoch: epoch, through: reader)
      }
    }
    guard let answers else { return nil }
    output.printTable(of: Report(answers))
    let hasOtherLists = Set(try reader.lists().map(\.name)) != Set(setup.config.lists.map(\.name))
    if try hasOtherLists || reader.filterDigest() != setup.config.filterDigest {
      setup.log.warning("the running worker has an earlier version of the config; send it SIGHUP")
    }
    let errors = answers.compactMap(\.error)
    for line in errors.flatMap({ $0.description.parts("\n") }) { setup.log.error(line) }
    return errors.isEmpty ? .done : .failed
  }

  private func answers(
    to tickets: [String], epoch: ModificationTime?, through reader: CacheReader
  ) async throws -> [Answer]? {
    let layout = setup.layout
    while true {
      // A worker that is gone may have answered at its last moment, so there is one more look.
      let isGone = layout.workerState == .stopped || WorkerLock.epoch(of: layout) != epoch
      for await _ in reader.commits(for: isGone ? .zero : Self.checkInterval) {
        let answers = try tickets.compactMap(reader.answer(to:))
        if answers.count == tickets.count { return answers }
      }
      if isGone { return nil }
    }
  }
}
