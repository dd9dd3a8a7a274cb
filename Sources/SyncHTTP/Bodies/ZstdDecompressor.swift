import CSyncCompression
import SyncCore

/// For `zstd` (RFC 8878), of any number of frames.
final class ZstdDecompressor: Decompressor {
  /// As a power of two. RFC 9659 allows no more than these 8 MiB in HTTP.
  private static let largestWindow: Int32 = 23

  private let context = ZSTD_createDCtx()
  private let output = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: outputSize)
  private(set) var isComplete = false

  deinit {
    ZSTD_freeDCtx(context)
    output.deallocate()
  }

  func add(_ bytes: UnsafeRawBufferPointer, sink: Sink) throws {
    guard let context else { throw Failure.invalidData("out of memory") }
    // It can be set only between frames, and stays.
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, Self.largestWindow)
    var input = ZSTD_inBuffer(src: bytes.baseAddress, size: bytes.count, pos: 0)
    var mayHoldOutput = false
    while input.pos < input.size || mayHoldOutput {
      var piece = ZSTD_outBuffer(dst: output.baseAddress, size: output.count, pos: 0)
      let result = ZSTD_decompressStream(context, &piece, &input)
      if ZSTD_isError(result) != 0 { throw Failure.brokenCompression(ZSTD_getErrorName(result)) }
      isComplete = result == 0
      mayHoldOutput = !isComplete && piece.pos == piece.size
      try sink(UnsafeRawBufferPointer(start: output.baseAddress, count: piece.pos))
    }
  }
}
