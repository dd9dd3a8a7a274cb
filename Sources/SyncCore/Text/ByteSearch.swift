import CSyncSystem
import Glibc

extension ArraySlice<UInt8> {
  /// How many bytes come before the first occurrence of `text`.
  package func offset(of text: String) -> Int? {
    withUnsafeBytes { bytes in
      guard let start = bytes.baseAddress else { return nil }
      guard let match = memmem(start, bytes.count, text, text.utf8.count) else { return nil }
      return UnsafeRawPointer(match) - start
    }
  }

  /// From the first occurrence of `text` on; empty if there is none.
  package func from(_ text: String) -> ArraySlice<UInt8> { dropFirst(offset(of: text) ?? count) }

  /// What follows the first occurrence of `text`; empty if there is none.
  package func after(_ text: String) -> ArraySlice<UInt8> { from(text).dropFirst(text.utf8.count) }

  /// Without ASCII white space at either end.
  package var trimmed: ArraySlice<UInt8> { drop(while: \.isBlank).trimmedAtEnd }

  package var trimmedAtEnd: ArraySlice<UInt8> {
    var rest = self
    while rest.last?.isBlank == true {
      rest = rest.dropLast()
    }
    return rest
  }
}

extension [UInt8] {
  /// As `self[range].firstIndex(of:)`, which compares one byte at a time.
  package func firstIndex(of character: Unicode.Scalar, in range: Range<Int>) -> Int? {
    withUnsafeBytes { bytes in
      let part = UnsafeRawBufferPointer(rebasing: bytes[range])
      guard let start = part.baseAddress,
        let match = memchr(start, Int32(character.value), part.count)
      else { return nil }
      return range.lowerBound + (UnsafeRawPointer(match) - start)
    }
  }
}

extension [UInt8] {
  /// For text in UTF-8.
  package var withoutByteOrderMark: ArraySlice<UInt8> {
    let mark = "\u{FEFF}".utf8
    return dropFirst(starts(with: mark) ? mark.count : 0)
  }
}
