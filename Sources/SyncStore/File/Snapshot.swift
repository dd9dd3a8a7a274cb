import Glibc
import SyncCache
import SyncCore
internal import SyncSQLite

extension CacheReader {
  /// Writes a consistent copy as one file in rollback-journal mode, and renames it into place.
  /// This only reads the cache, so it does not hold up the worker.
  package func writeSnapshot(to target: String) throws {
    let layout = CacheLayout(database: path)
    try Self.checkTarget(target, beside: layout)
    let folder = Path.folder(of: target)
    let draft = Path.join(folder, ".snapshot-\(randomToken())")
    defer { unlink(draft) }
    // A cache that is not for everyone may hold what credentials have fetched, and so may its copy.
    let allowed: mode_t = layout.isClosed ? 0o770 : 0o777
    let mode: mode_t = layout.isPrivate ? 0o600 : 0o666 & allowed
    let isCopied = try copy(to: draft, reportedAs: target) {
      unlink(draft)
      guard File(draft, O_WRONLY | O_CREAT | O_EXCL, mode: mode) != nil else {
        throw Failure.system(.cache, "write to \(folder)")
      }
    }
    guard isCopied else { throw Failure(.missing, "there is no cache at \(path) yet") }
    try Self.releaseFromConfig(draft, reportedAs: target)
    try Self.replace(target, with: draft, allowing: allowed)
  }

  private static func checkTarget(_ target: String, beside layout: CacheLayout) throws {
    let status = Path.status(target)
    let ownFiles = layout.sqliteFiles.compactMap(Path.identity)
    let isOwnFile = status.map { ownFiles.contains(Path.Identity($0)) } ?? false
    if isOwnFile || Path.exists(target + "-wal") {
      throw Failure(.usage, "\(target) is a live database; name another file")
    }
    if let status, !status.isRegularFile {
      throw Failure(.usage, "\(target) is not a regular file")
    }
  }

  /// So that a worker can carry on with it anywhere.
  private static func releaseFromConfig(_ draft: String, reportedAs target: String) throws {
    do {
      let copy = try Connection(path: draft, .readWrite)
      // Nobody else knows of the draft, and it is synced before it gets its name.
      try copy.execute(script: "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
      try SettingTable(db: copy).setOwningConfig(nil)
    } catch let error as SQLiteError {
      throw Failure(.cache, "cannot write \(target): \(error)")
    }
  }

  /// An earlier file's permissions stay, as far as they are allowed.
  private static func replace(_ target: String, with draft: String, allowing allowed: mode_t) throws
  {
    if let earlier = Path.status(target) { chmod(draft, earlier.st_mode & allowed) }
    guard let file = File(draft, O_RDONLY),
      withExtendedLifetime(file, { fsync(file.descriptor) }) == 0,
      rename(draft, target) == 0
    else { throw Failure.system(.cache, "write \(target)") }
  }
}
