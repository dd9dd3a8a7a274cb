import CSyncCompression
import SyncCore

/// For `gzip` and `deflate`.
final class Inflater: Decompressor {
  enum Format {
    case gzip
    case deflate
  }

  private enum Position {
    case start
    case insideStream
    /// At the end of a stream. A gzip body may go on with another member.
    case afterStream
    /// In what a server has printed after its compressed output, which browsers ignore too.
    case inTrailingJunk
  }

  private static let gzipMagic: UInt8 = 0x1F
  // zlib takes the kind of framing as part of the window size.
  private static let gzipOrZlibFraming = MAX_WBITS + 32
  private static let noFraming = -MAX_WBITS

  private let format: Format
  /// zlib keeps this address.
  private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
  private let output = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: outputSize)
  private var position = Position.start

  init(_ format: Format) {
    self.format = format
    stream.initialize(to: z_stream())
  }

  deinit {
    inflateEnd(stream)
    stream.deallocate()
    output.deallocate()
  }

  var isComplete: Bool { position == .afterStream || position == .inTrailingJunk }

  func add(_ bytes: UnsafeRawBufferPointer, sink: Sink) throws {
    var rest = bytes[...]
    while let byte = rest.first {
      switch position {
      case .start:
        try check(sync_inflate_init(stream, framing(startingWith: byte)))
        position = .insideStream
      case .insideStream:
        let usedCount = try inflateStream(UnsafeRawBufferPointer(rebasing: rest), sink: sink)
        rest = rest.dropFirst(usedCount)
      case .afterStream where byte == Self.gzipMagic && format == .gzip:
        try check(inflateReset(stream))
        position = .insideStream
      case .afterStream where byte.isBlank || byte == 0:
        rest = rest.dropFirst()
      case .afterStream, .inTrailingJunk:
        position = .inTrailingJunk
        return
      }
    }
  }

  /// Some servers send `deflate` without the zlib header, which names the method in its first four
  /// bits (RFC 1950).
  private func framing(startingWith byte: UInt8) -> Int32 {
    let method = byte & 0x0F
    let isBareDeflate = format == .deflate && method != Z_DEFLATED
    return isBareDeflate ? Self.noFraming : Self.gzipOrZlibFraming
  }

  /// Goes on until the input is used up or the stream ends, and returns how many bytes it has used.
  private func inflateStream(_ input: UnsafeRawBufferPointer, sink: Sink) throws -> Int {
    let offered = UInt32(clamping: input.count)
    stream.pointee.next_in = input.baseAddress?.assumingMemoryBound(to: UInt8.self)
    stream.pointee.avail_in = offered
    repeat {
      stream.pointee.next_out = output.baseAddress
      stream.pointee.avail_out = UInt32(output.count)
      let result = inflate(stream, Z_NO_FLUSH)
      try check(result)
      if result == Z_STREAM_END { position = .afterStream }
      let producedCount = output.count - Int(stream.pointee.avail_out)
      try sink(UnsafeRawBufferPointer(start: output.baseAddress, count: producedCount))
    } while position == .insideStream && stream.pointee.avail_out == 0
    return Int(offered - stream.pointee.avail_in)
  }

  /// `Z_BUF_ERROR` only means that zlib needs more input.
  private func check(_ result: Int32) throws {
    if [Z_OK, Z_STREAM_END, Z_BUF_ERROR].contains(result) { return }
    throw Failure.brokenCompression(UnsafePointer(stream.pointee.msg) ?? zError(result))
  }
}
