import Glibc
import SyncCache
import SyncCore

// Who may read the cache's files.
extension CacheLayout {
  /// Whether no other user can read the database: by its own mode, or because a folder above it
  /// shuts them out.
  package var isPrivate: Bool {
    let isUnreadable = [database, wal].allSatisfy { Self.denies(S_IRGRP | S_IROTH, to: $0) }
    return isUnreadable || isInPrivateFolder
  }

  var isInPrivateFolder: Bool {
    let folders = Path.upwards(from: Path.real(folder) ?? folder)
    return folders.contains { Self.denies(S_IXGRP | S_IXOTH, to: $0) }
  }

  /// Whether only its owner and its group can read the database.
  var isClosed: Bool { Self.denies(S_IROTH, to: database) }

  /// Makes an empty database with its final mode, or someone could open it first and keep it open.
  func createClosedFileIfMissing() {
    guard File(database, O_WRONLY | O_CREAT | O_EXCL, mode: 0o640) != nil else { return }
    Path.handToFolderOwner(database)
  }

  func closeToOthers() throws {
    for path in filesWithData {
      guard Self.changeMode(of: path, to: { $0 & ~S_IRWXO }) else {
        throw Failure.system(.cache, "close \(path) to other users")
      }
    }
    // These may be another user's, and give nothing away.
    for path in companions + [inbox, spool] { Self.changeMode(of: path) { $0 & ~S_IRWXO } }
  }

  /// Lets others read what the group may read.
  func openToOthers() {
    for path in sqliteFiles + companions {
      Self.changeMode(of: path) { $0 & S_IRGRP == 0 ? $0 : $0 | S_IROTH }
    }
    Self.changeMode(of: inbox) { _ in Inbox.folderMode }
  }

  private var filesWithData: [String] { sqliteFiles + damagedCopy.sqliteFiles }
  private var companions: [String] { [changeSignal, workerLock, writeLock, ballast] }

  private static func denies(_ rights: mode_t, to path: String) -> Bool {
    Path.status(path).map { $0.st_mode & rights == 0 } ?? false
  }

  /// A missing file needs no change. A symbolic link is never followed.
  @discardableResult
  private static func changeMode(of path: String, to change: (mode_t) -> mode_t) -> Bool {
    guard let mode = Path.status(path).map({ $0.st_mode & ~S_IFMT }) else { return true }
    return change(mode) == mode || fchmodat(AT_FDCWD, path, change(mode), AT_SYMLINK_NOFOLLOW) == 0
  }
}
