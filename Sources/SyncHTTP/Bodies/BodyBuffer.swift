import Glibc
import SyncCore

/// The bytes of one body: in memory, until its spool has no more room for them there.
final class BodyBuffer {
  private(set) var count = 0
  private let spool: Spool?
  private var bytes: [UInt8] = []
  private var file: File?

  init(spool: Spool?) {
    self.spool = spool
  }

  deinit { spool?.releaseMemory(bytes.count) }

  /// Spares the copies of growing step by step. Room that is never filled takes no memory.
  func expect(size: Int) {
    bytes.reserveCapacity(size)
  }

  func append(_ piece: UnsafeRawBufferPointer) throws(Failure) {
    count += piece.count
    guard let spool, file != nil || !spool.claimMemory(piece.count, forBodyOf: bytes.count) else {
      return bytes.append(contentsOf: piece)
    }
    let target = if let file { file } else { try spool.makeFile() }
    file = target
    let isWritten = [takeFromMemory(), Array(piece)].allSatisfy {
      File.write($0, to: target.descriptor)
    }
    guard isWritten else { throw spool.failure }
  }

  /// Hands the bytes over, which then no longer count against the spool.
  func take() throws(Failure) -> [UInt8] {
    guard let spool, let file = file.take() else { return takeFromMemory() }
    let whole = [UInt8](unsafeUninitializedCapacity: count) { buffer, readCount in
      readCount = max(0, pread(file.descriptor, buffer.baseAddress, count, 0))
    }
    guard whole.count == count else { throw spool.failure }
    return whole
  }

  private func takeFromMemory() -> [UInt8] {
    spool?.releaseMemory(bytes.count)
    return exchange(&bytes, with: [])
  }
}
