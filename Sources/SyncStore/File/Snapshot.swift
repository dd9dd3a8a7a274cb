import Glibc
import SyncCache
import SyncCore

extension CacheReader {
  /// Writes a consistent copy as one file in rollback-journal mode, and renames it into place.
  /// This only reads the cache, so it does not hold up the worker.
  package func writeSnapshot(to target: String) throws {
    let layout = CacheLayout(database: path)
    try Self.checkTarget(target, beside: layout)
    let folder = Path.folder(of: target)
    let draft = Path.join(folder, ".snapshot-\(randomToken())")
    defer { unlink(draft) }
    // A private cache may hold the answers to requests with credentials, so its copy is private.
    let mode: mode_t = layout.isPrivate ? 0o600 : 0o666
    let isCopied = try copy(to: draft, reportedAs: target) {
      unlink(draft)
      guard File(draft, O_WRONLY | O_CREAT | O_EXCL, mode: mode) != nil else {
        throw Failure.system(.cache, "write to \(folder)")
      }
    }
    guard isCopied else { throw Failure(.missing, "there is no cache at \(path) yet") }
    try Self.replace(target, with: draft)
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

  /// An earlier file's permissions stay.
  private static func replace(_ target: String, with draft: String) throws {
    if let earlier = Path.status(target) { chmod(draft, earlier.st_mode & 0o777) }
    guard let file = File(draft, O_RDONLY),
      withExtendedLifetime(file, { fsync(file.descriptor) }) == 0,
      rename(draft, target) == 0
    else { throw Failure.system(.cache, "write \(target)") }
  }
}
