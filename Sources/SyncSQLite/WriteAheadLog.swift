import CSyncSQLite
import Glibc
import SyncCore

/// Commits and checkpoints for a connection in WAL mode, so that neither ever runs beside the other
/// kind in another process.
///
/// SQLite before 3.51.3 can corrupt a database when a commit restarts the log just as a checkpoint
/// begins (the "WAL-reset bug"). The other process may be Litestream or a person's `sqlite3`, which
/// know only SQLite's own locks. So a commit here also holds the checkpointer's lock, and a
/// checkpoint the writer's.
package final class WriteAheadLog {
  /// Slots of the `-shm` file, as https://sqlite.org/walformat.html numbers them.
  private enum Lock {
    static let writer: Range<Int32> = 0..<1
    static let checkpointer: Range<Int32> = 1..<2
    /// A reader that needs nothing from the log takes none of these.
    static let readers: Range<Int32> = 4..<8
  }

  private struct CheckpointUnderWay: Error {}

  private static let patienceWithCheckpoint = Duration.seconds(30)
  private static let microsecondsBetweenAttempts: UInt32 = 1000

  /// The pages that the log held after this connection's last commit, or 0 after its checkpoint.
  package private(set) var pageCount = 0
  private let db: Connection

  /// SQLite makes no checkpoint of its own on this connection from now on.
  package init(of db: Connection) {
    self.db = db
    sqlite3_wal_hook(
      db.handle,
      { context, _, _, pageCount in
        guard let context else { return SQLITE_OK }
        Unmanaged<WriteAheadLog>.fromOpaque(context).takeUnretainedValue().pageCount = Int(
          pageCount)
        return SQLITE_OK
      }, Unmanaged.passUnretained(self).toOpaque())
  }

  deinit {
    sqlite3_wal_hook(db.handle, nil, nil)
  }

  /// Commits all that `body` writes, or none of it.
  package func transaction<Value>(_ body: () throws -> Value) throws -> Value {
    let deadline = ContinuousClock.now + Self.patienceWithCheckpoint
    var isLocked = false
    defer { if isLocked { release(Lock.checkpointer) } }
    while true {
      do {
        return try db.transaction {
          isLocked = take(Lock.checkpointer)
          // The transaction ends before the wait, since that checkpoint may be waiting for it.
          guard isLocked else { throw CheckpointUnderWay() }
          return try body()
        }
      } catch is CheckpointUnderWay {
        guard .now < deadline else { throw SQLiteError(busy: "another program is checkpointing") }
        usleep(Self.microsecondsBetweenAttempts)
      }
    }
  }

  /// `VACUUM`, which is a commit of its own.
  package func vacuum() throws {
    guard take(Lock.checkpointer) else {
      throw SQLiteError(busy: "another program is checkpointing")
    }
    defer { release(Lock.checkpointer) }
    try db.execute(script: "VACUUM")
  }

  /// Moves as much of the log into the database as readers allow. Returns whether that was all.
  @discardableResult
  package func checkpoint() throws -> Bool {
    // A log that a killed writer has left is recovered by a read, which needs the lock itself.
    _ = try db.number("PRAGMA user_version")
    guard take(Lock.writer) else { return false }
    defer { release(Lock.writer) }
    pageCount = 0
    let isWhole = try db.first("PRAGMA wal_checkpoint(PASSIVE)") { row in
      try !row["busy"] && row["log"] as Int == row["checkpointed"] as Int
    }
    return isWhole == true
  }

  /// Checkpoints, and waits until the next commit can write the log from its start. Returns false if
  /// a reader or a writer is still in the way after `patience`.
  package func prepareRestart(within patience: Duration) throws -> Bool {
    let deadline = ContinuousClock.now + patience
    while try !(checkpoint() && take(Lock.readers)) {
      guard .now < deadline else { return false }
      usleep(Self.microsecondsBetweenAttempts)
    }
    release(Lock.readers)
    return true
  }

  private func take(_ slots: Range<Int32>) -> Bool {
    sync_lock_log(db.handle, slots.lowerBound, Int32(slots.count), 1) == SQLITE_OK
  }

  private func release(_ slots: Range<Int32>) {
    _ = sync_lock_log(db.handle, slots.lowerBound, Int32(slots.count), 0)
  }
}
