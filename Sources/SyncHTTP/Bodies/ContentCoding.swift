import SyncCore

/// How a body is compressed, by its `Content-Encoding`, or by a `Transfer-Encoding` that libcurl
/// has let through.
enum ContentCoding: Equatable {
  case identity
  case inflatable(Inflater.Format)
  /// Brotli, Zstandard, or several layers: only libcurl can undo these.
  case other(names: String)

  private static let compressions = ["gzip", "x-gzip", "deflate", "br", "zstd"]

  init(_ headers: Headers) {
    let listed = headers.list("Content-Encoding") + headers.list("Transfer-Encoding")
    // Servers also list names that say nothing about the bytes, such as `aws-chunked`, `none` or
    // `utf-8`.
    let names = listed.map { $0.lowercased() }.filter(Self.compressions.contains)
    switch names {
    case []: self = .identity
    case ["gzip"], ["x-gzip"]: self = .inflatable(.gzip)
    case ["deflate"]: self = .inflatable(.deflate)
    default: self = .other(names: names.unique().joined(separator: ", "))
    }
  }
}
