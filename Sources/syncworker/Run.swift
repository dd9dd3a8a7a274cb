import Glibc
import SyncCLI
import SyncCore
import SyncEngine

/// `syncworker run`.
@Sendable func runDaemon(_ invocation: Invocation) throws -> ExitCode {
  // Until the daemon listens for it, a request to reload is to do no harm.
  signal(SIGHUP, SIG_IGN)
  let setup = try Setup(invocation, log: invocation.log(from: .info, isDaemon: true))
  let lock = try setup.takeDaemonLock()
  try setup.withStore { store in
    let daemon = Daemon(
      services: try setup.makeServices(store),
      lock: lock,
      manager: ServiceManager(environment: invocation.environment),
      loadConfig: { try setup.reloadConfig() })
    try await daemon.run(setup.config)
  }
  // The lock is kept until the store is closed.
  return withExtendedLifetime(lock) { .done }
}

extension Setup {
  /// A run from cron usually ends in a moment, and is waited for.
  fileprivate func takeDaemonLock() throws -> WorkerLock {
    let lock = WorkerLock(location)
    let deadline = ContinuousClock.now + .seconds(5)
    while try !lock.acquire(asDaemon: true) {
      guard layout.workerState != .daemon, .now < deadline else {
        try checkOwner()
        throw Failure(.cache, "another worker is running on \(location.path)")
      }
      usleep(50_000)
    }
    return lock
  }

  fileprivate func reloadConfig() throws -> Config {
    guard let path = config.path else { return config }
    let environment = invocation.environment
    let new = try Config.load(path, environment: environment)
    guard
      new.databaseLocation(invocation.value(.database), environment: environment).path
        == location.path
    else { throw Failure(.usage, "a change of database needs a restart") }
    return new
  }
}
