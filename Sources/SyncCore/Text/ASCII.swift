import CSyncSystem

// Protocols and file formats are defined on bytes. Swift's `Character` would join CR with LF, or a quote with a
// following accent, so these work on UTF-8.

extension UInt8 {
  @inlinable package var isDigit: Bool { self &- 48 < 10 }
  @inlinable package var isLetter: Bool { (self | 32) &- 97 < 26 }
  @inlinable package var isBlank: Bool { self == 32 || self &- 9 < 5 }
  @inlinable package var lowercased: UInt8 { self &- 65 < 26 ? self | 32 : self }

  @inlinable package func isOne(of characters: StaticString) -> Bool {
    characters.withUTF8Buffer { $0.contains(self) }
  }

  @inlinable @_disfavoredOverload
  package static func == (byte: UInt8, scalar: Unicode.Scalar) -> Bool {
    UInt32(byte) == scalar.value
  }

  @inlinable @_disfavoredOverload
  package static func != (byte: UInt8, scalar: Unicode.Scalar) -> Bool {
    UInt32(byte) != scalar.value
  }

  @inlinable package static func ~= (scalar: Unicode.Scalar, byte: UInt8) -> Bool {
    UInt32(byte) == scalar.value
  }
}

extension ArraySlice<UInt8> {
  /// How many bytes come before the first occurrence of `text`.
  package func offset(of text: String) -> Int? {
    withUnsafeBytes { bytes in
      guard let start = bytes.baseAddress,
        let match = memmem(start, bytes.count, text, text.utf8.count)
      else {
        return nil
      }
      return UnsafeRawPointer(match) - start
    }
  }
}

extension String {
  /// Decodes UTF-8, and repairs it if need be.
  @inlinable package init(utf8 bytes: some Collection<UInt8>) {
    self.init(decoding: bytes, as: UTF8.self)
  }

  /// With one allocation, where interpolation would grow the string part by part.
  @inlinable package init(joining parts: [String]) {
    self.init(unsafeUninitializedCapacity: parts.reduce(0) { $0 + $1.utf8.count }) { buffer in
      parts.reduce(0) { size, part in
        var part = part
        return part.withUTF8 {
          UnsafeMutableBufferPointer(rebasing: buffer[size...]).initialize(fromContentsOf: $0)
        }
          + size
      }
    }
  }

  package var nonEmpty: String? { isEmpty ? nil : self }

  /// Without ASCII white space at either end.
  package var trimmed: String {
    guard utf8.first?.isBlank == true || utf8.last?.isBlank == true else { return self }
    var rest = utf8.drop(while: \.isBlank)
    while rest.last?.isBlank == true { rest.removeLast() }
    return String(Substring(rest))
  }

  /// The runs between ASCII white space.
  package var words: [String] {
    utf8.split(whereSeparator: \.isBlank).map { String(Substring($0)) }
  }

  /// The pieces between separators, empty ones included.
  package func parts(_ separator: Unicode.Scalar) -> [String] {
    utf8.split(omittingEmptySubsequences: false) { $0 == separator }.map { String(Substring($0)) }
  }

  /// Splits at the first separator; `tail` is nil if there is none.
  package func cut(at separator: Unicode.Scalar) -> (head: String, tail: String?) {
    guard let index = utf8.firstIndex(where: { $0 == separator }) else { return (self, nil) }
    return (String(Substring(utf8[..<index])), String(Substring(utf8[utf8.index(after: index)...])))
  }

  /// What follows `prefix`, or nil if the text starts otherwise.
  package func after(prefix: String) -> String? {
    utf8.starts(with: prefix.utf8) ? String(Substring(utf8.dropFirst(prefix.utf8.count))) : nil
  }

  @inlinable package func equalsIgnoringCase(_ other: String) -> Bool {
    utf8.count == other.utf8.count
      && (self == other || utf8.elementsEqual(other.utf8) { $0.lowercased == $1.lowercased })
  }

  package var isASCII: Bool { !containsByte { $0 > 127 } }

  /// Several times faster than going through the `utf8` view.
  @inlinable package func containsByte(where predicate: (UInt8) -> Bool) -> Bool {
    var text = self
    return text.withUTF8 { $0.contains(where: predicate) }
  }
}
