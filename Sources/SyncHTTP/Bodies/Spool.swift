import Glibc
import SyncCore
import Synchronization

/// Where bodies are kept while they arrive: in memory as long as all of them together are small, and
/// otherwise in files without a name.
///
/// To pause a transfer instead would let a slow server keep the others waiting, and libcurl goes on
/// buffering a paused HTTP/2 stream.
package final class Spool: Sendable {
  /// A body of this size stays in memory whatever the others take.
  private static let smallSize = 16_384

  private let folder: String
  private let memoryLimit: Int
  private let bytesInMemory = Atomic(0)

  package init(folder: String, memoryLimit: Int = 16_000_000) {
    self.folder = folder
    self.memoryLimit = memoryLimit
  }

  /// Returns false if a body that has `size` bytes in memory is not to get `count` more there.
  func claimMemory(_ count: Int, forBodyOf size: Int) -> Bool {
    let total = bytesInMemory.add(count, ordering: .relaxed).newValue
    if total <= memoryLimit || size + count <= Self.smallSize { return true }
    releaseMemory(count)
    return false
  }

  func releaseMemory(_ count: Int) {
    bytesInMemory.subtract(count, ordering: .relaxed)
  }

  func makeFile() throws(Failure) -> File {
    let path = Path.join(folder, ".body-\(randomToken())")
    guard let file = File(path, O_RDWR | O_CREAT | O_EXCL, mode: 0o600) else { throw failure }
    unlink(path)
    return file
  }

  /// For the system call that has just failed.
  var failure: Failure { .system(.cache, "keep a download in \(folder)") }
}
