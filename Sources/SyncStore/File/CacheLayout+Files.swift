import Glibc
import SyncCache
import SyncCore

// What the writer does to the cache's files by their names.
extension CacheLayout {
  var sqliteFiles: [String] { [database, wal, sharedMemory] }
  var writeLock: String { database + "-write-lock" }
  var ballast: String { database + "-ballast" }
  /// A folder of its own, or each file in it would wake those who watch the cache's.
  package var spool: String { database + "-spool" }
  var damagedCopy: CacheLayout { CacheLayout(database: database + ".corrupt") }

  /// Wakes the readers. Nothing is written, so this works on a full disk too.
  func signalChange() {
    let isThere = File(changeSignal, O_WRONLY | O_NOFOLLOW | O_NONBLOCK) != nil
    guard !isThere else { return }
    _ = File(changeSignal, O_WRONLY | O_CREAT | O_EXCL)
    Path.handToFolderOwner(changeSignal)
  }

  /// Keeps the damaged files, in place of any earlier ones, and returns the database's new name.
  ///
  /// A file that no worker has ever had open may be something else entirely, and gets a name that
  /// is never used again.
  func moveDamagedFilesAside(wereEverOpened: Bool) throws -> String {
    let copy =
      wereEverOpened ? damagedCopy : CacheLayout(database: "\(damagedCopy.database)-\(time(nil))")
    // The log goes first: beside a new database, it would bring the old data back.
    for (old, new) in zip(sqliteFiles, copy.sqliteFiles).reversed() {
      unlink(new)
      guard rename(old, new) == 0 || errno == ENOENT else {
        throw Failure.system(.cache, "move the damaged \(old) aside")
      }
    }
    return copy.database
  }

  /// SQLite applies any log that it finds, also one that was written for the file that had this
  /// name before.
  func removeForeignLog(lastSeen: InodePair?) {
    // An open reader would keep the index of a deleted log alive.
    if !Path.exists(wal) { unlink(sharedMemory) }
    let present = InodePair(self)
    let isOldLogOfNewFile = lastSeen?.log == present.log && lastSeen?.database != present.database
    guard Path.size(database) == 0 || isOldLogOfNewFile else { return }
    unlink(wal)
    unlink(sharedMemory)
  }
}

/// Which database and which log were last seen together. It is kept as the write lock's note.
struct InodePair {
  let database: UInt
  let log: UInt

  init(_ layout: CacheLayout) {
    database = Path.identity(layout.database)?.inode ?? 0
    log = Path.identity(layout.wal)?.inode ?? 0
  }

  init?(note: String) {
    let inodes = note.words.compactMap { UInt($0) }
    guard let database = inodes.first, let log = inodes.last else { return nil }
    self.database = database
    self.log = log
  }

  var note: String { "\(database) \(log)" }
}
