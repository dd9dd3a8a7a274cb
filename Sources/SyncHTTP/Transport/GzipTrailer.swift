import SyncCore

/// Finds the last four bytes of a gzip body on the wire, which hold its uncompressed size.
/// libcurl reports success for a body that is cut short, and this is how to tell.
struct GzipTrailer {
  private var trailer: UInt32 = 0
  private var count = 0
  /// For a chunked body: the size line that is being read, and the bytes that are left of the chunk.
  private var chunk: (sizeLine: [UInt8], left: Int, isLast: Bool)?

  init(isChunked: Bool) { chunk = isChunked ? ([], 0, false) : nil }

  mutating func add(_ bytes: UnsafeRawBufferPointer) {
    var rest = bytes[...]
    while let byte = rest.first, chunk?.isLast != true {
      let data = rest.prefix(chunk?.left ?? rest.count)
      for byte in data.suffix(4) { trailer = trailer >> 8 | UInt32(byte) << 24 }
      count += data.count
      chunk?.left -= data.count
      rest = rest.dropFirst(max(data.count, 1))
      guard data.isEmpty, let line = chunk?.sizeLine else { continue }
      let size = byte == "\n" ? UInt32(String(utf8: line).cut(at: ";").head.trimmed, radix: 16) : nil
      chunk = (byte == "\n" ? [] : Array((line + [byte]).prefix(32)), Int(size ?? 0), size == 0)
    }
  }

  /// False only if all of the body has been seen here, and ends with another size.
  func fits(size: Int, downloaded: Int) -> Bool {
    let isComplete = chunk?.isLast ?? (count == downloaded)
    return !isComplete || count == 0 || trailer == UInt32(truncatingIfNeeded: size)
  }
}
