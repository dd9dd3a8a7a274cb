import FoundationEssentials
import Glibc
import SyncCache
import SyncCore
import SyncStore
import Synchronization

/// Admits one worker to a cache. Nothing here waits.
package final class WorkerLock: Sendable {
  private struct State {
    let lock: FileLock
    var isHeld = false
  }

  private let location: StoreLocation
  private let state: Mutex<State>

  package init(_ location: StoreLocation) {
    self.location = location
    state = Mutex(State(lock: FileLock(path: CacheLayout(database: location.path).workerLock)))
  }

  /// Changes whenever requests that were taken from the inbox may never be answered: a new worker
  /// has started, or an answer could not be written. It is the lock file's time, which can be set
  /// even on a full disk.
  package static func epoch(of layout: CacheLayout) -> ModificationTime? {
    Path.status(layout.workerLock)?.modificationTime
  }

  static func advanceEpoch(of layout: CacheLayout) {
    utimes(layout.workerLock, nil)
  }

  /// For a run from cron, which holds the lock. Returns how long ago the last one began. The note is
  /// in the lock file, since a run with nothing to do does not write the database.
  package func noteScheduledRun(at now: Date) -> Duration? {
    state.withLock { state in
      let last = Int(state.lock.note).map(Date.init(unixSeconds:))
      state.lock.note = String(now.unixSeconds)
      return last.map(now.since)
    }
  }

  /// Takes the lock, or confirms that it is still held. Returns false if another worker has it.
  package func acquire(asDaemon: Bool = false) throws -> Bool {
    try location.createFolder()
    return try state.withLock { state in
      let wasHeld = state.isHeld
      state.isHeld = try state.lock.acquire(byte: CacheLayout.LockByte.worker)
      if state.isHeld, asDaemon {
        state.isHeld = try state.lock.acquire(byte: CacheLayout.LockByte.daemon)
      }
      if state.isHeld, !wasHeld { Self.advanceEpoch(of: CacheLayout(database: location.path)) }
      return state.isHeld
    }
  }
}
