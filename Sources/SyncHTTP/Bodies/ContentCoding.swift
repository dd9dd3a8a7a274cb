import SyncCore

/// One layer of a body's compression.
package enum ContentCoding: String, CaseIterable, Sendable {
  case gzip, deflate, br, zstd

  /// The outermost first, by its `Content-Encoding`, and by a `Transfer-Encoding` that libcurl has let
  /// through. Servers also list names that say nothing about the bytes, such as `aws-chunked` or `none`.
  static func layers(in headers: Headers) -> [ContentCoding] {
    let names = headers.list("Content-Encoding") + headers.list("Transfer-Encoding")
    return names.reversed().map(\.asciiLowercased).compactMap {
      $0 == "x-gzip" ? .gzip : ContentCoding(rawValue: $0)
    }
  }

  package func makeDecompressor() -> any Decompressor {
    switch self {
    case .gzip: Inflater(.gzip)
    case .deflate: Inflater(.deflate)
    case .br: BrotliDecompressor()
    case .zstd: ZstdDecompressor()
    }
  }
}
