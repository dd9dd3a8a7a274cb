import CSyncSystem

extension ArraySlice<UInt8> {
  /// How many bytes come before the first occurrence of `text`.
  package func offset(of text: String) -> Int? {
    withUnsafeBytes { bytes in
      guard let start = bytes.baseAddress else { return nil }
      guard let match = memmem(start, bytes.count, text, text.utf8.count) else { return nil }
      return UnsafeRawPointer(match) - start
    }
  }
}
