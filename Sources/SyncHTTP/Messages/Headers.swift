import Glibc
import SyncCore

/// Header fields in their order. Names compare without case.
///
/// A value holds one Unicode scalar for each byte on the wire, so that any validator goes back exactly as it came.
package struct Headers: Sendable, Equatable {
  package struct Field: Sendable, Equatable {
    package let name: String
    package let value: String

    package init(_ name: String, _ value: String) { (self.name, self.value) = (name, value) }

    /// A field that a user typed. A line break in it could inject another header.
    package init(validating name: String, _ text: String) throws(Failure) {
      guard !name.isEmpty,
        name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || $0.isOne(of: "!#$%&'*+-.^_`|~") })
      else {
        throw Failure(.usage, "a header's name may hold only letters, digits and signs such as -")
      }
      let text = text.trimmed
      guard !text.utf8.contains(where: { ($0 < 32 && $0 != 9) || $0 == 127 }) else {
        throw Failure(
          .usage, "the value of the header \(name) holds a line break or another control character")
      }
      self.init(name, String(wire: Array(text.utf8)))
    }
  }

  /// `Name:value` and a line feed for each field. Most fields are never looked at, and so never become strings.
  var bytes: [UInt8] = []

  package init(_ fields: [Field] = []) { for field in fields { append(field.name, field.value) } }

  /// Reads what `lines` wrote.
  package init(lines: String) {
    for case (let name, let value?) in lines.parts("\n").map({ $0.cut(at: ":") }) {
      append(name, value)
    }
  }

  package var lines: String { String(wire: bytes.dropLast()) }

  package var fields: [Field] {
    bytes.split(separator: 10).map { line in
      let name = line.prefix { $0 != ":" }
      return Field(String(wire: name), String(wire: line.dropFirst(name.count + 1)))
    }
  }

  package mutating func append(_ name: String, _ value: String) {
    bytes.reserveCapacity(160)
    append(text: name)
    bytes.append(UInt8(ascii: ":"))
    append(text: value)
    bytes.append(10)
  }

  package mutating func append(_ other: Headers) {
    if bytes.isEmpty { self = other } else if !other.bytes.isEmpty { bytes += other.bytes }
  }

  package func filter(_ isIncluded: (Field) -> Bool) -> Headers {
    Headers(fields.filter(isIncluded))
  }

  /// The field's value, with repeated lines joined by commas.
  package subscript(name: String) -> String? {
    get {
      var (name, joined) = (name, String?.none)
      name.withUTF8 { name in
        forEachLine { line in
          guard line.count > name.count, line[name.count] == ":",
            name.indices.allSatisfy({ name[$0].lowercased == line[$0].lowercased })
          else { return }
          let value = String(wire: UnsafeBufferPointer(rebasing: line[(name.count + 1)...]))
          joined = joined.map { "\($0), \(value)" } ?? value
        }
      }
      return joined
    }
    set {
      self = filter { !$0.name.equalsIgnoringCase(name) }
      if let newValue { append(name, newValue) }
    }
  }

  /// Visits each field's bytes, without the line feed.
  func forEachLine(_ body: (UnsafeBufferPointer<UInt8>) -> Void) {
    bytes.withUnsafeBufferPointer { bytes in
      guard var start = bytes.baseAddress, case let end = start + bytes.count else { return }
      while let feed = memchr(start, 10, end - start)?.assumingMemoryBound(to: UInt8.self) {
        body(UnsafeBufferPointer(start: start, count: UnsafePointer(feed) - start))
        start = UnsafePointer(feed) + 1
      }
    }
  }

  /// No text can end a line, and so none can add a field.
  private mutating func append(text: String) {
    if text.containsByte(where: { $0 < 32 || $0 > 127 }) {
      bytes += text.wireBytes.map { max($0, 32) }
    } else {
      bytes += text.utf8
    }
  }

  /// The members of a comma-separated field. A comma inside quotes separates nothing.
  package func list(_ name: String) -> [String] {
    guard let value = self[name] else { return [] }
    guard value.containsByte(where: { $0 == "," }) else {
      return value.trimmed.nonEmpty.map { [$0] } ?? []
    }
    var (isQuoted, isEscaped) = (false, false)
    let members = value.utf8.split { byte in
      defer { isEscaped = isQuoted && !isEscaped && byte == "\\" }
      if byte == "\"", !isEscaped { isQuoted.toggle() }
      return byte == "," && !isQuoted
    }
    return members.compactMap { String(Substring($0)).trimmed.nonEmpty }
  }
}

extension String {
  package init(wire bytes: some Collection<UInt8>) {
    self =
      bytes.allSatisfy { $0 < 128 }
      ? String(utf8: bytes) : String(UnicodeScalarView(bytes.map(Unicode.Scalar.init)))
  }

  package var wireBytes: [UInt8] { unicodeScalars.map { UInt8(truncatingIfNeeded: $0.value) } }
}
