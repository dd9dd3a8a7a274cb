import Glibc
import SyncCache
import SyncCore

/// A file that only takes up room. On a full disk even a DELETE fails, and giving this up lets
/// pruning run.
struct Ballast {
  private static let size = 1 << 20
  private static let leastFreeRoom = 3 * size
  private static let pauseAfterFailure = Duration.minutes(10)

  private let path: String
  private var nextAttempt = ContinuousClock.now

  init(_ layout: CacheLayout) {
    path = layout.database + "-ballast"
  }

  var canBeRestored: Bool { !Path.exists(path) && .now >= nextAttempt && hasRoom }

  func drop() {
    unlink(path)
  }

  mutating func restore() {
    guard canBeRestored else { return }
    let file = File(path, O_WRONLY | O_CREAT | O_EXCL)
    let isAllocated = withExtendedLifetime(file) {
      file.map { posix_fallocate($0.descriptor, 0, Self.size) } == 0
    }
    guard !isAllocated else { return }
    drop()
    // The daemon hears of that deletion, and would try again at once.
    nextAttempt = .now + Self.pauseAfterFailure
  }

  private var hasRoom: Bool {
    var disk = statvfs()
    guard statvfs(Path.folder(of: path), &disk) == 0 else { return false }
    return Double(disk.f_bavail) * Double(disk.f_frsize) > Double(Self.leastFreeRoom)
  }
}
