/// A value within a JSON document, read from the text whenever it is asked for.
///
/// It takes no memory of its own, where a `JSON` tree may take twenty times the size of its text.
/// The document's syntax has been checked, so no step through it can fail.
package struct JSONSlice: Sendable {
  /// The elements of an array, or the members of an object.
  package struct Children: Sequence, IteratorProtocol {
    fileprivate var scanner: JSONScanner
    fileprivate let isObject: Bool
    fileprivate var isFirst = true

    /// An element's key is empty.
    package mutating func next() -> (key: String, value: JSONSlice)? {
      // The syntax has been checked.
      try? takeChild()
    }

    private mutating func takeChild() throws -> (key: String, value: JSONSlice)? {
      guard try scanner.hasMore(before: isObject ? "}" : "]", isFirst: isFirst) else { return nil }
      isFirst = false
      let keyRange = isObject ? try scanner.skipKey() : nil
      let key = try keyRange.map(scanner.string(at:)) ?? ""
      let start = scanner.index
      scanner.skipCheckedValue()
      return (key, JSONSlice(document: scanner.bytes, range: start..<scanner.index))
    }
  }

  /// Some members of an object, by their keys. For so few, comparing is quicker than hashing.
  package struct Members {
    fileprivate let keys: [String]
    fileprivate var found: [JSONSlice?]

    package var values: [JSONSlice] { found.compactMap(\.self) }

    package subscript(key: String) -> JSONSlice? { index(of: key).flatMap { found[$0] } }

    fileprivate func index(of key: String) -> Int? {
      let length = key.utf8.count
      return keys.firstIndex { $0.utf8.count == length && $0 == key }
    }
  }

  package static let null = JSONSlice(document: Array("null".utf8), range: 0..<4)

  let document: [UInt8]
  let range: Range<Int>

  package var size: Int { range.count }
  package var isNull: Bool { firstByte == "n" }

  /// Nil unless this is an object.
  package var members: Children? { children(after: "{") }

  /// Nil unless this is an array.
  package var elements: (some Sequence<JSONSlice>)? { children(after: "[")?.lazy.map { $0.value } }

  /// The member of that name, or `null`.
  package subscript(key: String) -> JSONSlice { member(named: key) ?? .null }

  /// The last of that name.
  package func member(named key: String) -> JSONSlice? {
    members?.reduce(nil) { found, member in member.key == key ? member.value : found }
  }

  /// Several members, in one pass. The last of a name counts.
  package func members(named keys: [String]) -> Members {
    var result = Members(keys: keys, found: Array(repeating: nil, count: keys.count))
    guard let members else { return result }
    for member in members {
      if let index = result.index(of: member.key) { result.found[index] = member.value }
    }
    return result
  }

  /// Of its text.
  package var checksum: Checksum {
    var checksum = Checksum()
    checksum.add(bytes: document[range])
    return checksum
  }

  /// The value; `null` for an array or an object.
  package var scalar: JSON {
    switch firstByte {
    case "[", "{", "n": .null
    case "t", "f": .bool(firstByte == "t")
    // The syntax has been checked.
    case "\"": (try? JSONScanner(document).string(at: range)).map(JSON.string) ?? .null
    default: .number(String(utf8: document[range]))
    }
  }

  /// Throws if its strings would be over the limit, in UTF-8 and with their escapes.
  package func checkDecodedSize(against limit: GrowthLimit) throws(Failure) {
    try limit.check(jsonText: document[range])
  }

  /// It tells the kind of value, and none is empty.
  private var firstByte: UInt8 { document[range.lowerBound] }

  private func children(after bracket: Unicode.Scalar) -> Children? {
    guard firstByte == bracket else { return nil }
    return Children(
      scanner: JSONScanner(document, at: range.lowerBound + 1), isObject: bracket == "{")
  }
}

extension JSONSlice {
  /// Checks the syntax of a whole document in UTF-8.
  package init(_ document: [UInt8]) throws(Failure) {
    var scanner = JSONScanner(document)
    try scanner.beginDocument()
    let start = scanner.index
    try scanner.skipValue()
    self.init(document: document, range: start..<scanner.index)
    try scanner.endDocument()
  }
}

extension GrowthLimit {
  /// A bad byte becomes the three of U+FFFD, and a control character the six of `\u007f`.
  func check(jsonText text: ArraySlice<UInt8>) throws(Failure) {
    let escapeLength = 6
    if allows(escapeLength * text.count) { return }
    var size = 0
    _ = transcode(text.makeIterator(), from: UTF8.self, to: UTF32.self, stoppingOnError: false) {
      guard let scalar = Unicode.Scalar($0) else { return }
      size +=
        scalar.isControl && !scalar.properties.isWhitespace ? escapeLength : UTF8.width(scalar)
    }
    try check(size)
  }
}
