import CSyncEvent
import Glibc

/// The body of a large reply, in memory that libevent sends from directly. All the connections that
/// send the same bytes share one.
final class LargeBody {
  /// Smaller bodies cannot add up to much, and are simply copied.
  static let leastSize = 65_536

  private let bytes: UnsafeMutableRawBufferPointer

  init(_ content: [UInt8]) {
    bytes = .allocate(byteCount: content.count, alignment: 1)
    bytes.copyBytes(from: content)
  }

  deinit { bytes.deallocate() }

  var size: Int { bytes.count }

  func equals(_ content: [UInt8]) -> Bool {
    guard content.count == size, let start = bytes.baseAddress else { return false }
    return memcmp(start, content, size) == 0
  }

  /// The `evbuffer` keeps this alive until it has sent or dropped all of it.
  func append(to buffer: OpaquePointer?) {
    let release: evbuffer_ref_cleanup_cb = { _, _, owner in
      if let owner { Unmanaged<LargeBody>.fromOpaque(owner).release() }
    }
    let owner = Unmanaged.passRetained(self)
    if evbuffer_add_reference(buffer, bytes.baseAddress, size, release, owner.toOpaque()) != 0 {
      owner.release()
    }
  }
}
