import Glibc
import SyncCache
import SyncCore
import SyncSQLite

extension CacheReader {
  /// Writes a consistent copy as one file in rollback-journal mode, and renames it into place.
  /// This only reads the cache, so it does not hold up the worker.
  package func writeSnapshot(to target: String) throws {
    let layout = CacheLayout(database: path)
    guard
      !layout.sqliteFiles.contains(where: {
        Path.exists($0) && Path.identity($0) == Path.identity(target)
      }),
      !Path.exists(target + "-wal")
    else { throw Failure(.usage, "\(target) is a live database; name another file") }
    let old = Path.status(target)
    guard old.map({ $0.st_mode & S_IFMT == S_IFREG }) != false else {
      throw Failure(.usage, "\(target) is not a regular file")
    }
    let draft = Path.join(Path.folder(of: target), ".snapshot-\(randomToken())")
    defer { unlink(draft) }
    let isCopied = try query { db in
      unlink(draft)
      // A private cache may hold the answers to requests with credentials, so its copy is private too.
      guard File(draft, O_WRONLY | O_CREAT | O_EXCL, mode: layout.isPrivate ? 0o600 : 0o666) != nil
      else {
        throw Failure.system(.cache, "write to \(Path.folder(of: target))")
      }
      do { return try db.run("VACUUM INTO ?", draft) } catch let error as SQLiteError
        where error.isOutOfSpace
      {
        throw Failure(.cache, "cannot write \(target): \(error)")
      }
    }
    guard isCopied != nil else { throw Failure(.missing, "there is no cache at \(path) yet") }
    if let old { chmod(draft, old.st_mode & 0o777) }
    guard let file = File(draft, O_RDONLY),
      withExtendedLifetime(file, { fsync(file.descriptor) }) == 0,
      rename(draft, target) == 0
    else { throw Failure.system(.cache, "write \(target)") }
  }
}
