// Swift's `Character` would join CR with LF, or a quote with a following accent. Protocols and file
// formats are defined on bytes, so these work on UTF-8.

extension String {
  /// Decodes UTF-8, and repairs it if need be.
  @inlinable package init(utf8 bytes: some Collection<UInt8>) {
    self.init(decoding: bytes, as: UTF8.self)
  }

  /// With one allocation, where interpolation would grow the string part by part.
  @inlinable package init(joining parts: [String]) {
    let capacity = parts.reduce(0) { sum, part in sum + part.utf8.count }
    self.init(unsafeUninitializedCapacity: capacity) { buffer in
      var length = 0
      for var part in parts {
        let unused = UnsafeMutableBufferPointer(rebasing: buffer[length...])
        length += part.withUTF8 { unused.initialize(fromContentsOf: $0) }
      }
      return length
    }
  }

  package var nonEmpty: String? { isEmpty ? nil : self }

  /// Without ASCII white space at either end.
  package var trimmed: String {
    let hasBlankEnd = utf8.first?.isBlank == true || utf8.last?.isBlank == true
    guard hasBlankEnd else { return self }
    var rest = utf8.drop(while: \.isBlank)
    while rest.last?.isBlank == true {
      rest.removeLast()
    }
    return String(Substring(rest))
  }

  /// The runs between ASCII white space.
  package var words: [String] {
    let runs = utf8.split(whereSeparator: \.isBlank)
    return runs.map { String(Substring($0)) }
  }

  /// The pieces between separators, empty ones included.
  package func parts(_ separator: Unicode.Scalar) -> [String] {
    let pieces = utf8.split(omittingEmptySubsequences: false) { $0 == separator }
    return pieces.map { String(Substring($0)) }
  }

  /// Splits at the first separator; `tail` is nil if there is none.
  package func cut(at separator: Unicode.Scalar) -> (head: String, tail: String?) {
    guard let index = utf8.firstIndex(where: { $0 == separator }) else { return (self, nil) }
    let head = String(Substring(utf8[..<index]))
    let tail = String(Substring(utf8[utf8.index(after: index)...]))
    return (head, tail)
  }

  /// What follows `prefix`, or nil if the text starts otherwise.
  package func after(prefix: String) -> String? {
    guard utf8.starts(with: prefix.utf8) else { return nil }
    let rest = utf8.dropFirst(prefix.utf8.count)
    return String(Substring(rest))
  }

  @inlinable package func equalsIgnoringCase(_ other: String) -> Bool {
    guard utf8.count == other.utf8.count else { return false }
    if self == other { return true }
    return utf8.elementsEqual(other.utf8) { $0.lowercased == $1.lowercased }
  }

  /// With its ASCII letters in lower case. Most names are so already, and are not copied.
  @inlinable package var asciiLowercased: String {
    containsByte { $0 != $0.lowercased } ? String(utf8: utf8.map(\.lowercased)) : self
  }

  /// In bytes: the longest URL that each relative link of a document may repeat.
  package static let longestRepeatedBase = 2000

  /// Whether it starts as an http or https address does, and so is safe to link to.
  package var isWebAddress: Bool {
    utf8.starts(with: "https://".utf8) || utf8.starts(with: "http://".utf8)
  }

  package var isASCII: Bool { !containsByte { !UTF8.isASCII($0) } }

  /// Several times faster than going through the `utf8` view.
  @inlinable package func containsByte(where predicate: (UInt8) -> Bool) -> Bool {
    var text = self
    return text.withUTF8 { $0.contains(where: predicate) }
  }
}

extension Collection<UInt8> where SubSequence == Self {
  /// Takes the first character off some UTF-8. A broken one is U+FFFD.
  @inlinable package mutating func takeScalar() -> Unicode.Scalar {
    var parser = UTF8.ForwardParser()
    var iterator = makeIterator()
    switch parser.parseScalar(from: &iterator) {
    case .valid(let encoded):
      self = dropFirst(encoded.count)
      return UTF8.decode(encoded)
    case .error(let length):
      self = dropFirst(length)
      return .replacementCharacter
    case .emptyInput:
      return .replacementCharacter
    }
  }
}

extension Unicode.Scalar {
  /// It stands for a character that is broken or not allowed.
  @inlinable package static var replacementCharacter: Unicode.Scalar { "\u{FFFD}" }
}
