import SyncCLI
import SyncCache
import SyncCore
import SyncEngine
import SyncStore

/// `syncworker prune`.
@Sendable func prune(_ invocation: Invocation) throws -> ExitCode {
  let setup = try Setup(invocation)
  let (report, shortage) = try setup.withStore { store in
    let isBesideWorker = setup.layout.workerState != .stopped
    return try await setup.makePruner(store)
      .prune(under: setup.config, isBesideWorker: isBesideWorker)
  }
  if let shortage { setup.log.warning(shortage.description) }
  try setup.tell("\(report); the cache takes \(ByteCount.brief(setup.layout.bytes))")
  return .done
}

/// `syncworker clear`.
@Sendable func clear(_ invocation: Invocation) throws -> ExitCode {
  let setup = try Setup(forCacheOf: invocation)
  let names = invocation.arguments.unique()
  if !names.isEmpty { try setup.requireCache() }
  try setup.withStore(isOnlyForOwner: false) { try await setup.makePruner($0).clear(names) }
  if setup.layout.workerState == .daemon {
    // A report of no reads wakes the daemon. Without it, that finds the lists due within a minute.
    try? Inbox(setup.layout).submit(ReadReport())
  }
  try setup.tell("cleared; the cache takes \(ByteCount.brief(setup.layout.bytes))")
  return .done
}

/// `syncworker snapshot`.
@Sendable func snapshot(_ invocation: Invocation) throws -> ExitCode {
  let setup = try Setup(forCacheOf: invocation)
  let target = invocation.environment.resolve(invocation.argument(0))
  try setup.withReader { try $0.writeSnapshot(to: target) }
  return .done
}
