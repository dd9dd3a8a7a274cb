import Glibc
import SyncCLI
import SyncCore
import SyncEngine

/// `syncworker run`.
@Sendable func runDaemon(_ invocation: Invocation) throws -> ExitCode {
  // Until the daemon listens for it, a request to reload is to do no harm.
  signal(SIGHUP, SIG_IGN)
  let setup = try Setup(invocation, log: invocation.log(from: .info, isDaemon: true))
  try setup.executor.wait {
    let lock = WorkerLock(setup.location)
    // A run from cron usually ends in a moment, and is waited for.
    let deadline = ContinuousClock.now + .seconds(5)
    while try !lock.acquire(asDaemon: true) {
      guard setup.layout.workerState != .daemon, .now < deadline else {
        try setup.checkOwner()
        throw Failure(.cache, "another worker is running on \(setup.location.path)")
      }
      usleep(50_000)
    }
    let store = try setup.openStore()
    defer { store.close() }
    let daemon = Daemon(
      services: Services(store: store, transport: setup.transport()), lock: lock,
      executor: setup.executor,
      manager: ServiceManager(environment: invocation.environment)
    ) {
      let config =
        try setup.config.path.map { try Config.load($0, environment: invocation.environment) }
        ?? setup.config
      guard
        config.databaseLocation(invocation.value(.database), environment: invocation.environment)
          == setup.location
      else {
        throw Failure(.usage, "a change of database needs a restart")
      }
      return config
    }
    try await daemon.run(setup.config)
  }
  return .done
}
