import Glibc
import SyncCache
import SyncCore

/// Admits one worker to a cache.
package final class WorkerLock {
  private let location: Store.Location
  private let lock: FileLock
  private var isHeld = false

  package init(_ location: Store.Location) {
    self.location = location
    lock = FileLock(path: CacheLayout(database: location.path).workerLock)
  }

  /// Changes whenever requests that were taken from the inbox may never be answered: a new worker has started, or
  /// an answer could not be written. It is the lock file's time, which can be set even on a full disk.
  package static func epoch(of layout: CacheLayout) -> [Int]? {
    Path.status(layout.workerLock).map { [$0.st_mtim.tv_sec, $0.st_mtim.tv_nsec] }
  }

  static func advanceEpoch(of layout: CacheLayout) { utimes(layout.workerLock, nil) }

  /// Takes the lock, or confirms that it is still held. Returns false if another worker has it.
  package func acquire(asDaemon: Bool = false) throws -> Bool {
    try location.createFolder()
    let wasHeld = isHeld
    isHeld =
      try lock.acquire(byte: CacheLayout.lockBytes.worker)
      && (!asDaemon || lock.acquire(byte: CacheLayout.lockBytes.daemon))
    if isHeld, !wasHeld { Self.advanceEpoch(of: CacheLayout(database: location.path)) }
    return isHeld
  }
}
