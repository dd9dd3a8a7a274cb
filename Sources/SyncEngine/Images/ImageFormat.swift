/// Recognises images by their first bytes. Servers mislabel them, and serve error pages under their names.
/// SVG is left out on purpose: it can carry scripts.
package enum ImageFormat {
  private static let signatures: [(offset: Int, bytes: [UInt8], type: String)] = [
    (0, [0x89] + "PNG\r\n\u{1A}\n".utf8, "image/png"), (0, [0xFF, 0xD8, 0xFF], "image/jpeg"),
    (0, Array("GIF87a".utf8), "image/gif"), (0, Array("GIF89a".utf8), "image/gif"),
    (8, Array("WEBP".utf8), "image/webp"), (4, Array("ftypavif".utf8), "image/avif"),
    (4, Array("ftypavis".utf8), "image/avif"), (4, Array("ftypheic".utf8), "image/heic"),
    (4, Array("ftypmif1".utf8), "image/heif"),
    (0, [0, 0, 1, 0], "image/x-icon"), (0, [0xFF, 0x0A], "image/jxl"),
  ]

  package static func contentType(of bytes: [UInt8]) -> String? {
    if bytes.starts(with: "BM".utf8), bytes.dropFirst(6).starts(with: [0, 0, 0, 0]) {
      return "image/bmp"
    }
    return signatures.first { bytes.dropFirst($0.offset).starts(with: $0.bytes) }?.type
  }
}
