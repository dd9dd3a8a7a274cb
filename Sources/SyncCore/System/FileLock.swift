import CSyncSystem
import Glibc

/// Exclusive locks on the bytes of a file of their own. The kernel releases them when the process dies.
package final class FileLock {
  package let path: String
  private var file: File?

  package init(path: String) { self.path = path }

  /// Whether anyone holds that byte. This takes no lock, and needs only the right to read.
  package static func isHeld(_ path: String, byte: Int32) -> Bool {
    guard let file = File(path, O_RDONLY | O_NONBLOCK) else { return false }
    return withExtendedLifetime(file) { sync_byte_is_locked(file.descriptor, byte) != 0 }
  }

  /// Takes a byte, or confirms that it is held; false if another holds it. A deleted lock file is made anew.
  package func acquire(byte: Int32 = 0) throws(Failure) -> Bool {
    if let file, Path.identity(path) != Path.Identity(file.status) { self.file = nil }
    let file = if let file { file } else { try openFile() }
    self.file = file
    if sync_lock_byte(file.descriptor, byte, 1) == 0 { return true }
    guard errno == EAGAIN || errno == EACCES else { throw .system(.cache, "lock \(path)") }
    return false
  }

  /// A short text that the holder of the lock leaves for the next one.
  package var note: String {
    get {
      var bytes = [UInt8](repeating: 0, count: 128)
      let count = file.map { pread($0.descriptor, &bytes, 128, 0) } ?? 0
      return String(utf8: bytes.prefix(max(count, 0))).cut(at: "\n").head
    }
    set { if let file { pwrite(file.descriptor, newValue + "\n", newValue.utf8.count + 1, 0) } }
  }

  package func release(byte: Int32 = 0) {
    if let file { _ = sync_lock_byte(file.descriptor, byte, 0) }
  }

  private func openFile() throws(Failure) -> File {
    guard let file = File(path, O_RDWR | O_CREAT | O_NOFOLLOW) else {
      throw .system(.cache, "open \(path)")
    }
    Path.handToFolderOwner(path)
    return file
  }
}
