import CSyncSystem
import Glibc

/// An open file, closed when it is released.
///
/// FoundationEssentials has no descriptors, takes no flags such as `O_NOFOLLOW`, and cannot stop
/// reading at a limit.
///
/// Never use this on a database: closing any descriptor of a file drops the locks that SQLite
/// holds on it.
package final class File: Sendable {
  private static let chunkSize = 65536

  package let descriptor: Int32

  /// Returns nil, with `errno` set, if the file cannot be opened.
  package convenience init?(_ path: String, _ flags: Int32, mode: mode_t = 0o666) {
    self.init(taking: open(path, flags | O_CLOEXEC, mode))
  }

  /// For what a system call has returned. Nil if that has failed.
  init?(taking descriptor: Int32) {
    guard descriptor >= 0 else { return nil }
    self.descriptor = descriptor
  }

  deinit {
    close(descriptor)
  }

  package var status: stat {
    var status = stat()
    fstat(descriptor, &status)
    return status
  }

  /// Has the kernel begin to write it to the disk, and does not wait for that.
  package func startFlushing() {
    let write: UInt32 = 2
    sync_file_range(descriptor, 0, 0, write)
  }

  /// Reads to the end. Returns nil, with `errno` set, on an error or past `limit` bytes.
  package func contents(limit: Int) -> [UInt8]? {
    var bytes: [UInt8] = []
    var chunk = [UInt8](repeating: 0, count: min(limit + 1, Self.chunkSize))
    while bytes.count <= limit {
      let count = Glibc.read(descriptor, &chunk, chunk.count)
      if count > 0 {
        bytes += chunk.prefix(count)
      } else if count == 0 {
        return bytes
      } else if errno != EINTR {
        return nil
      }
    }
    errno = EFBIG
    return nil
  }

  /// Writes all of `bytes`. Returns false, with `errno` set, if it cannot.
  @discardableResult
  package static func write(_ bytes: [UInt8], to descriptor: Int32) -> Bool {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      if count >= 0 {
        rest = rest.dropFirst(count)
      } else if errno != EINTR {
        return false
      }
    }
    return true
  }
}
