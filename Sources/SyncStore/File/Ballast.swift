import Glibc
import SyncCache
import SyncCore
internal import SyncSQLite

/// A file that only takes up room, so that a full disk cannot wedge the cache.
///
/// On a full disk even a DELETE fails, and giving up the reserve lets pruning run. And a log that
/// holds more pages than the database has room for could never be checkpointed, so the ballast also
/// holds that room until it is needed.
struct Ballast {
  static let reserve = 1 << 20
  private static let pauseAfterFailure = Duration.minutes(10)

  private let path: String
  private var nextAttempt = ContinuousClock.now

  init(_ layout: CacheLayout) {
    path = layout.ballast
  }

  var canBeRestored: Bool { Path.size(path) < Self.reserve && .now >= nextAttempt && freeBytes > 0 }

  /// Takes what is free even if that is not enough, or whatever has filled the disk would.
  mutating func restore() {
    guard canBeRestored else { return }
    let isRestored = (try? grow(to: min(Self.reserve, Path.size(path) + freeBytes))) != nil
    // The daemon hears of a new file, and would try again at once.
    if !isRestored { nextAttempt = .now + Self.pauseAfterFailure }
  }

  func grow(to size: Int) throws {
    let oldSize = Path.size(path)
    guard size > oldSize else { return }
    // Another user's is replaced.
    if access(path, W_OK) != 0 { unlink(path) }
    guard let file = File(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK) else {
      throw Self.failure(code: errno)
    }
    let start = file.status.st_size
    let code = withExtendedLifetime(file) { posix_fallocate(file.descriptor, start, size - start) }
    guard code != 0 else { return }
    shrink(to: oldSize)
    throw Self.failure(code: code)
  }

  /// An empty file stays, since to remove it and make it anew would wake the daemon.
  func shrink(to size: Int) {
    guard Path.size(path) > size else { return }
    let file = File(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK)
    let isCut = withExtendedLifetime(file) { file.map { ftruncate($0.descriptor, size) } == 0 }
    if !isCut { unlink(path) }
  }

  private static func failure(code: Int32) -> SQLiteError {
    let cause = String(cString: strerror(code))
    return SQLiteError(
      lackOfSpace: code == ENOSPC ? "database or disk is full" : "no room can be kept (\(cause))")
  }

  private var freeBytes: Int { Path.freeBytes(at: Path.folder(of: path)) }
}
