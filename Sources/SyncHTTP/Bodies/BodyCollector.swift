import SyncCore

/// Takes a body as it arrives, decompresses it if need be, and holds it to the request's limit or
/// passes it on to a stream. libcurl's own limit would look only at the compressed size.
final class BodyCollector {
  /// Room for the headers and checksums that make compressed data longer than its content.
  private static let framingAllowance = 65536
  private static let layerLimit = 4

  let buffer: BodyBuffer
  private let limit: Int
  private let stream: (@Sendable ([UInt8]) -> Bool)?
  /// The outermost first, each with the bytes that it has taken.
  private var layers: [(decompressor: any Decompressor, size: Int)]

  init(
    limit: Int, stream: (@Sendable ([UInt8]) -> Bool)?, codings: [ContentCoding], spool: Spool?
  ) throws {
    guard codings.count <= Self.layerLimit else {
      throw Failure.invalidData("the body is compressed more than \(Self.layerLimit) times")
    }
    self.limit = limit
    self.stream = stream
    layers = codings.map { ($0.makeDecompressor(), 0) }
    buffer = BodyBuffer(spool: spool)
  }

  func expect(size: Int) {
    if stream == nil, size > 0, size <= limit { buffer.expect(size: size) }
  }

  /// False while a compressed stream has not reached its end.
  var isComplete: Bool { layers.allSatisfy(\.decompressor.isComplete) }

  func add(_ piece: UnsafeRawBufferPointer, toLayer index: Int = 0) throws {
    guard index < layers.count else { return try keep(piece) }
    layers[index].size += piece.count
    if isImplausible(compressedSize: layers[index].size) { throw overLimit }
    let decompressor = layers[index].decompressor
    try decompressor.add(piece) { try add($0, toLayer: index + 1) }
  }

  private func keep(_ piece: UnsafeRawBufferPointer) throws {
    if let stream {
      guard stream(Array(piece)) else {
        throw Failure.invalidData("the stream has sent something unusable")
      }
      return
    }
    let room = limit - buffer.count
    try buffer.append(UnsafeRawBufferPointer(rebasing: piece.prefix(room)))
    if piece.count > room { throw overLimit }
  }

  /// Empty blocks and trailing junk inflate to nothing, and could go on for ever.
  private func isImplausible(compressedSize: Int) -> Bool {
    let leastContentSize = (compressedSize - Self.framingAllowance) / 2
    return stream == nil && leastContentSize > limit
  }

  private var overLimit: Failure { .bodyOverLimit(of: limit) }
}
