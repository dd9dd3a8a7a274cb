import SyncCore

/// Undoes one layer of a body's compression, piece by piece. libcurl could do that, but it reports
/// success for a stream that is cut short.
package protocol Decompressor: AnyObject {
  typealias Sink = (UnsafeRawBufferPointer) throws -> Void

  /// Whether the body may end here.
  var isComplete: Bool { get }

  /// Hands the output to `sink` in small pieces, so that it can stop a bomb by throwing.
  func add(_ bytes: UnsafeRawBufferPointer, sink: Sink) throws
}

extension Decompressor {
  static var outputSize: Int { 32768 }
}

extension Failure {
  static func brokenCompression(_ reason: UnsafePointer<CChar>) -> Failure {
    .invalidData("the body's compression is broken (\(String(cString: reason)))")
  }
}
