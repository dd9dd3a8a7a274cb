import SyncCore

extension Response {
  /// Reads a status line's reason, and the header lines.
  ///
  /// Folded lines are joined. Control characters become blanks, as RFC 9110 section 5.5 asks, so that no value can split
  /// a later request.
  package init(status: Int, head: [UInt8]) {
    self.init(status: status)
    headers.bytes = head.withUnsafeBufferPointer { head in
      let first = head.prefix { $0 != 10 }
      let phrase = UnsafeBufferPointer(
        rebasing: first.drop { $0 != " " }.drop { $0.isDigit || $0.isBlank }.prefix { $0 >= 32 })
      reason = String(wire: phrase)
      let lines = UnsafeBufferPointer(rebasing: head[first.endIndex...].dropFirst())
      return [UInt8](unsafeUninitializedCapacity: lines.count + 1) {
        $1 = Self.normalize(lines, into: $0)
      }
    }
  }

  /// The code in the status line that `head` starts with, or zero.
  static func status(in head: [UInt8]) -> Int {
    let digits = head.drop { !$0.isBlank }.drop(while: \.isBlank).prefix(3).prefix(while: \.isDigit)
    return digits.reduce(0) { $0 * 10 + Int($1 - UInt8(ascii: "0")) }
  }

  /// Writes `Name:value` and a line feed for each field, which is never longer than its line. Returns the size.
  private static func normalize(
    _ lines: UnsafeBufferPointer<UInt8>, into output: UnsafeMutableBufferPointer<UInt8>
  )
    -> Int
  {
    var (start, size) = (0, 0)
    func copy(_ range: Range<Int>, then terminator: Unicode.Scalar) {
      var (first, end) = (range.lowerBound, range.upperBound)
      while first < end, lines[first].isBlank { first += 1 }
      while first < end, lines[end - 1].isBlank { end -= 1 }
      for offset in 0..<end - first { output[size + offset] = max(lines[first + offset], 32) }
      output[size + end - first] = UInt8(ascii: terminator)
      size += end - first + 1
    }
    while start < lines.count {
      let end = lines[start...].firstIndex(of: 10) ?? lines.count
      if lines[start].isBlank, size > 0 {
        output[size - 1] = 32
        copy(start..<end, then: "\n")
      } else if let colon = lines[start..<end].firstIndex(of: UInt8(ascii: ":")) {
        copy(start..<colon, then: ":")
        copy(colon + 1..<end, then: "\n")
      }
      start = end + 1
    }
    return size
  }
}
