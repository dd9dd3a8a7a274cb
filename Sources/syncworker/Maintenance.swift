import SyncCLI
import SyncCache
import SyncCore
import SyncEngine

/// `syncworker prune`.
@Sendable func prune(_ invocation: Invocation) throws -> ExitCode {
  let setup = try Setup(invocation)
  let report = try setup.withStore { store in
    let isBesideWorker = setup.layout.workerState != .stopped
    try store.write(makesRoom: true) { db in
      try db.checkOwner(setup.config, database: setup.location.path)
      // The lists of a running worker are its own until it reloads.
      try isBesideWorker
        ? db.adoptLimits(of: setup.config, at: store.clock.now)
        : db.adopt(setup.config, at: store.clock.now)
    }
    return try store.prune(force: true)
  }
  try setup.tell("\(report); the cache takes \(ByteCount.brief(setup.layout.bytes))")
  return .done
}

/// `syncworker clear`.
@Sendable func clear(_ invocation: Invocation) throws -> ExitCode {
  let setup = try Setup(invocation, readsSources: false)
  if !invocation.arguments.isEmpty { try setup.requireCache() }
  try setup.withStore { try $0.clear(invocation.arguments.unique()) }
  // A report of no reads wakes a daemon, which then finds the lists due.
  if setup.layout.workerState == .daemon { try? Inbox(setup.layout).submit(ReadReport()) }
  try setup.tell("cleared; the cache takes \(ByteCount.brief(setup.layout.bytes))")
  return .done
}

/// `syncworker snapshot`.
@Sendable func snapshot(_ invocation: Invocation) throws -> ExitCode {
  let setup = try Setup(invocation, readsSources: false)
  let target = invocation.environment.resolve(invocation.argument(0))
  try setup.withReader { try $0.writeSnapshot(to: target) }
  return .done
}
