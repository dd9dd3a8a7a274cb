/// Recognises images by their first bytes. Servers mislabel them, and serve error pages under their
/// names. SVG is left out on purpose: it can carry scripts.
enum ImageDecoder {
  private struct Signature {
    let type: String
    let offset: Int
    let bytes: [UInt8]

    init(_ type: String, at offset: Int = 0, _ bytes: some Sequence<UInt8>) {
      self.type = type
      self.offset = offset
      self.bytes = Array(bytes)
    }
  }

  private static let signatures = [
    Signature("image/png", [0x89] + "PNG\r\n\u{1A}\n".utf8),
    Signature("image/jpeg", [0xFF, 0xD8, 0xFF]),
    Signature("image/gif", "GIF87a".utf8),
    Signature("image/gif", "GIF89a".utf8),
    Signature("image/webp", at: 8, "WEBP".utf8),
    Signature("image/avif", at: 4, "ftypavif".utf8),
    Signature("image/avif", at: 4, "ftypavis".utf8),
    Signature("image/heic", at: 4, "ftypheic".utf8),
    Signature("image/heif", at: 4, "ftypmif1".utf8),
    Signature("image/x-icon", [0, 0, 1, 0]),
    Signature("image/jxl", [0xFF, 0x0A]),
  ]

  static func contentType(of bytes: [UInt8]) -> String? {
    if isBitmap(bytes) { return "image/bmp" }
    return signatures.first { bytes.dropFirst($0.offset).starts(with: $0.bytes) }?.type
  }

  /// Two letters alone could be text, so the reserved zeros after the size count too.
  private static func isBitmap(_ bytes: [UInt8]) -> Bool {
    bytes.starts(with: "BM".utf8) && bytes.dropFirst(6).starts(with: [0, 0, 0, 0])
  }
}
