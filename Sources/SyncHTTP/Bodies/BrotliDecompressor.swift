import CSyncCompression
import SyncCore

/// For `br` (RFC 7932). Any bytes after the stream are ignored.
final class BrotliDecompressor: Decompressor {
  private let state = BrotliDecoderCreateInstance(nil, nil, nil)
  private let output = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: outputSize)
  private(set) var isComplete = false

  deinit {
    BrotliDecoderDestroyInstance(state)
    output.deallocate()
  }

  func add(_ bytes: UnsafeRawBufferPointer, sink: Sink) throws {
    guard let state else { throw Failure.invalidData("out of memory") }
    var input = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
    var inputCount = bytes.count
    while !isComplete {
      var end = output.baseAddress
      var room = output.count
      let result = BrotliDecoderDecompressStream(state, &inputCount, &input, &room, &end, nil)
      if result == BROTLI_DECODER_RESULT_ERROR {
        throw Failure.brokenCompression(BrotliDecoderErrorString(BrotliDecoderGetErrorCode(state)))
      }
      isComplete = result == BROTLI_DECODER_RESULT_SUCCESS
      try sink(UnsafeRawBufferPointer(start: output.baseAddress, count: output.count - room))
      if result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT, room > 0 { return }
    }
  }
}
