import SyncCore

/// Takes a body as it arrives, inflates it if need be, and holds it to the request's limit or
/// passes it on to a stream. libcurl's own limit would look only at the compressed size.
final class BodyCollector {
  /// Room for the headers and checksums that make compressed data longer than its content.
  private static let framingAllowance = 65536

  let buffer: BodyBuffer
  private let limit: Int
  private let stream: (@Sendable ([UInt8]) -> Bool)?
  private let inflater: Inflater?
  private var compressedSize = 0

  init(
    limit: Int, stream: (@Sendable ([UInt8]) -> Bool)?, inflating format: Inflater.Format?,
    spool: Spool?
  ) {
    self.limit = limit
    self.stream = stream
    inflater = format.map(Inflater.init)
    buffer = BodyBuffer(spool: spool)
  }

  func expect(size: Int) {
    if stream == nil, size > 0, size <= limit { buffer.expect(size: size) }
  }

  /// False while a compressed stream has not reached its end.
  var isComplete: Bool { inflater?.isComplete ?? true }

  func add(_ piece: UnsafeRawBufferPointer) throws {
    guard let inflater else { return try keep(piece) }
    compressedSize += piece.count
    if isCompressedSizeImplausible { throw overLimit }
    try inflater.add(piece, sink: keep)
  }

  private func keep(_ piece: UnsafeRawBufferPointer) throws {
    if let stream {
      guard stream(Array(piece)) else {
        throw Failure.invalidData("the stream has sent something unusable")
      }
      return
    }
    guard buffer.count + piece.count <= limit else { throw overLimit }
    try buffer.append(piece)
  }

  /// Empty blocks and trailing junk inflate to nothing, and could go on for ever.
  private var isCompressedSizeImplausible: Bool {
    let leastContentSize = (compressedSize - Self.framingAllowance) / 2
    return stream == nil && leastContentSize > limit
  }

  private var overLimit: Failure { .bodyOverLimit(of: limit) }
}
