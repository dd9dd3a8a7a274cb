import SyncCore

/// The bytes of one body: in memory, until its spool has no more room for them there.
final class BodyBuffer {
  private(set) var count = 0
  private let spool: Spool?
  private var bytes: [UInt8] = []
  private var file: SpoolFile?

  init(spool: Spool?) {
    self.spool = spool
  }

  deinit { spool?.releaseMemory(bytes.count) }

  /// Spares the copies of growing step by step. Room that is never filled takes no memory.
  func expect(size: Int) {
    bytes.reserveCapacity(size)
  }

  func append(_ piece: UnsafeRawBufferPointer) throws(Spool.Overflow) {
    count += piece.count
    if let spool, file == nil, !spool.claimMemory(piece.count, forBodyOf: bytes.count) {
      file = try spool.makeFile()
      try file?.append(takeFromMemory())
    }
    guard let file else { return bytes.append(contentsOf: piece) }
    try file.append(Array(piece))
  }

  /// Hands the first bytes over. None of the body counts against the spool any longer.
  func take(upTo limit: Int) throws(Failure) -> [UInt8] {
    if let file = file.take() { return try file.read(upTo: limit) }
    let whole = takeFromMemory()
    return whole.count > limit ? Array(whole.prefix(limit)) : whole
  }

  private func takeFromMemory() -> [UInt8] {
    spool?.releaseMemory(bytes.count)
    return exchange(&bytes, with: [])
  }
}
