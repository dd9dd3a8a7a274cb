import SyncCache
import SyncCore

/// Admits one worker to a cache.
package final class WorkerLock {
  private let location: Store.Location
  private let lock: FileLock

  package init(_ location: Store.Location) {
    self.location = location
    lock = FileLock(path: CacheLayout(database: location.path).workerLock)
  }

  /// Takes the lock, or confirms that it is still held. Returns false if another worker has it.
  package func acquire(asDaemon: Bool = false) throws -> Bool {
    try location.createFolder()
    return try lock.acquire(byte: CacheLayout.lockBytes.worker)
      && (!asDaemon || lock.acquire(byte: CacheLayout.lockBytes.daemon))
  }
}
