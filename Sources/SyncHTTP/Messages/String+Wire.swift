import SyncCore

extension String {
  /// One Unicode scalar for each byte.
  @inlinable package init(wire bytes: some Collection<UInt8>) {
    if bytes.allSatisfy({ Unicode.ASCII.isASCII($0) }) {
      self.init(utf8: bytes)
    } else {
      self.init(UnicodeScalarView(bytes.map(Unicode.Scalar.init)))
    }
  }

  package var wireBytes: [UInt8] { unicodeScalars.map { UInt8(truncatingIfNeeded: $0.value) } }

  func withWireCString<Result>(_ body: (UnsafePointer<CChar>) -> Result) -> Result {
    if isASCII { return withCString(body) }
    let terminated = wireBytes + [0]
    return body(terminated.map(CChar.init(truncatingIfNeeded:)))
  }
}
