import CSyncSystem
import Glibc

/// Exclusive locks on the bytes of a file of their own. The kernel releases them when the process
/// dies.
package final class FileLock {
  private static let longestNote = 128

  /// The last argument of `sync_lock_byte`.
  private static let locked: Int32 = 1
  private static let unlocked: Int32 = 0

  package let path: String
  private let mode: mode_t
  private var file: File?

  package init(path: String, mode: mode_t = 0o666) {
    self.path = path
    self.mode = mode
  }

  /// Whether anyone holds that byte. This takes no lock, and needs only the right to read.
  package static func isHeld(_ path: String, byte: Int32) -> Bool {
    guard let file = File(path, O_RDONLY | O_NONBLOCK) else { return false }
    return withExtendedLifetime(file) { sync_byte_is_locked(file.descriptor, byte) != 0 }
  }

  /// Takes a byte, or confirms that it is held; false if another holds it. A deleted lock file is
  /// made anew.
  package func acquire(byte: Int32 = 0) throws(Failure) -> Bool {
    let file = try currentFile()
    if sync_lock_byte(file.descriptor, byte, Self.locked) == 0 { return true }
    let isHeldByAnother = errno == EAGAIN || errno == EACCES
    guard isHeldByAnother else { throw .system(.cache, "lock \(path)") }
    return false
  }

  package func release(byte: Int32 = 0) {
    guard let file else { return }
    _ = sync_lock_byte(file.descriptor, byte, Self.unlocked)
  }

  /// A short text that the holder of the lock leaves for the next one.
  package var note: String {
    get {
      guard let file else { return "" }
      var bytes = [UInt8](repeating: 0, count: Self.longestNote)
      let count = pread(file.descriptor, &bytes, bytes.count, 0)
      guard count > 0 else { return "" }
      return String(utf8: bytes.prefix(count)).cut(at: "\n").head
    }
    set {
      guard let file else { return }
      let line = newValue + "\n"
      pwrite(file.descriptor, line, line.utf8.count, 0)
    }
  }

  /// The file that has the path now, which may not be the one that was opened last time.
  private func currentFile() throws(Failure) -> File {
    if let file, Path.identity(path) == Path.Identity(file.status) { return file }
    file = nil

    guard let opened = File(path, O_RDWR | O_CREAT | O_NOFOLLOW, mode: mode) else {
      throw .system(.cache, "open \(path)")
    }
    Path.handToFolderOwner(path)
    file = opened
    return opened
  }
}
