import SyncCore

/// The names of the database and of the files beside it. Compiled readers depend on them, so they never change.
package struct CacheLayout: Sendable {
  /// "SYNC" in ASCII.
  package static let applicationID = 0x5359_4E43
  package static let systemPath = "/var/cache/syncworker/cache.db"
  /// The byte of `workerLock` that any worker holds, and the one that only a daemon does.
  package static let lockBytes: (worker: Int32, daemon: Int32) = (0, 1)

  package let database: String

  /// SQLite puts its own files beside the target of a symbolic link, and so do we.
  package init(database: String) { self.database = Path.target(database) }

  package static func userPath(in environment: Environment) -> String {
    Path.join(
      environment["XDG_CACHE_HOME"] ?? Path.join(environment.home, ".cache"), "syncworker/cache.db")
  }

  /// Where a reader looks when it is given no path.
  package static func readerPath(in environment: Environment) -> String {
    if let path = environment["SYNCWORKER_DATABASE"] { return environment.resolve(path) }
    let own = userPath(in: environment)
    return !Path.exists(own) && Path.exists(systemPath) ? systemPath : own
  }

  package var folder: String { Path.folder(of: database) }
  package var wal: String { database + "-wal" }
  package var sharedMemory: String { database + "-shm" }
  package var inbox: String { database + "-inbox" }
  /// Opened for writing and closed after each commit. Events on the WAL can come before the commit is visible.
  package var changeSignal: String { database + "-changed" }
  package var workerLock: String { database + "-worker-lock" }

  package var bytes: Int { Path.size(database) + Path.size(wal) }

  package var workerState: WorkerState {
    if FileLock.isHeld(workerLock, byte: Self.lockBytes.daemon) { return .daemon }
    return FileLock.isHeld(workerLock, byte: Self.lockBytes.worker) ? .once : .stopped
  }
}
