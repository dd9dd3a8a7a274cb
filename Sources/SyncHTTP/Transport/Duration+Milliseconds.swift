import SyncCore

extension Duration {
  /// The unit of libcurl's and the kernel's time limits.
  var wholeMilliseconds: Int { Int(clamping: seconds * 1000) }
}
