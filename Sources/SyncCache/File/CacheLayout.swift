import SyncCore

/// The names of the database and of the files beside it.
package struct CacheLayout: Sendable {
  /// The bytes of `workerLock`.
  package enum LockByte {
    /// Any worker holds this one.
    package static let worker: Int32 = 0
    /// A daemon holds this one too.
    package static let daemon: Int32 = 1
  }

  /// "SYNC" in ASCII.
  package static let applicationID = 0x5359_4E43
  /// The number of the one format that this release reads and writes.
  package static let format = 3
  package static let systemPath = "/var/cache/syncworker/cache.db"

  package let database: String
  package let sharedMemory: String

  /// SQLite puts its own files beside the target of a symbolic link, and so do we.
  package init(database: String) {
    self.database = Path.target(database)
    sharedMemory = self.database + "-shm"
  }

  package static func userPath(in environment: Environment) -> String {
    let caches = environment["XDG_CACHE_HOME"] ?? Path.join(environment.home, ".cache")
    return Path.join(caches, "syncworker/cache.db")
  }

  /// Where a reader looks when it is given no path.
  package static func readerPath(in environment: Environment) -> String {
    if let path = environment["SYNCWORKER_DATABASE"] { return environment.resolve(path) }
    let own = userPath(in: environment)
    let hasOnlySystemCache = !Path.exists(own) && Path.exists(systemPath)
    return hasOnlySystemCache ? systemPath : own
  }

  package var folder: String { Path.folder(of: database) }
  package var wal: String { database + "-wal" }
  package var inbox: String { database + "-inbox" }
  /// Opened for writing and closed after each commit. Events on the WAL can come before the commit
  /// is visible.
  package var changeSignal: String { database + "-changed" }
  package var workerLock: String { database + "-worker-lock" }

  package var bytes: Int { Path.size(database) + Path.size(wal) }

  package var workerState: WorkerState {
    if FileLock.isHeld(workerLock, byte: LockByte.daemon) { return .daemon }
    if FileLock.isHeld(workerLock, byte: LockByte.worker) { return .once }
    return .stopped
  }
}
