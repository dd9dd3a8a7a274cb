import Glibc
import SyncCore
import Synchronization

/// Where bodies are kept while they arrive: in memory as long as all of them together are small,
/// and otherwise in files without a name.
///
/// To pause a transfer instead would let a slow server keep the others waiting, and libcurl goes on
/// buffering a paused HTTP/2 stream.
package final class Spool: Sendable {
  /// Ends a transfer for whose body there is no room, in memory or on the disk.
  package struct Overflow: Error {}

  /// A body of this size stays in memory whatever the others take.
  private static let smallSize = 16_384
  /// The files take at most one part in this many of the disk's free room.
  private static let partsOfFreeRoom = 4

  private let folder: String
  private let memoryLimit: Int
  private let diskLimit = Atomic(Int.max)
  private let bytesInMemory = Atomic(0)
  private let bytesOnDisk = Atomic(0)

  /// The folder is made when it is first needed.
  package init(folder: String, memoryLimit: Int = 16_000_000) {
    self.folder = folder
    self.memoryLimit = memoryLimit
  }

  package func limitFiles(to bytes: Int) {
    diskLimit.store(bytes, ordering: .relaxed)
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

  func makeFile() throws(Overflow) -> SpoolFile {
    if mkdir(folder, 0o700) == 0 { Path.handToFolderOwner(folder) }
    let path = Path.join(folder, randomToken())
    guard let file = File(path, O_RDWR | O_CREAT | O_EXCL, mode: 0o600) else { throw Overflow() }
    unlink(path)
    let room = Path.freeBytes(at: folder) + bytesOnDisk.load(ordering: .relaxed)
    let limit = min(diskLimit.load(ordering: .relaxed), room / Self.partsOfFreeRoom)
    return SpoolFile(file) { [self] count in
      bytesOnDisk.add(count, ordering: .relaxed).newValue <= limit
    }
  }
}

/// One body on the disk.
final class SpoolFile {
  private let file: File
  /// Takes a change in the file's size, and says whether the spool is still within its limit.
  private let account: (Int) -> Bool
  private var size = 0

  fileprivate init(_ file: File, account: @escaping (Int) -> Bool) {
    self.file = file
    self.account = account
  }

  deinit { _ = account(-size) }

  func append(_ bytes: [UInt8]) throws(Spool.Overflow) {
    size += bytes.count
    guard account(bytes.count), File.write(bytes, to: file.descriptor) else {
      throw Spool.Overflow()
    }
  }

  func read(upTo limit: Int) throws(Failure) -> [UInt8] {
    let wanted = min(size, limit)
    let bytes = [UInt8](unsafeUninitializedCapacity: wanted) { buffer, count in
      count = max(0, pread(file.descriptor, buffer.baseAddress, wanted, 0))
    }
    guard bytes.count == wanted else { throw .system(.cache, "read a download back") }
    return bytes
  }
}
