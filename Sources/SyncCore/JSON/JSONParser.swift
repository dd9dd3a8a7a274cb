extension JSON {
  package static let maximumDepth = 128

  /// Parses UTF-8. Broken characters become U+FFFD. `lenient` allows comments and trailing commas.
  /// A failure gives the line and the column, and never quotes the text, which may hold secrets.
  package init(parsing bytes: [UInt8], lenient: Bool = false) throws(Failure) {
    var parser = JSONParser(bytes: bytes, isLenient: lenient)
    self = try parser.document()
  }

  package init?(text: String) { try? self.init(parsing: Array(text.utf8)) }
}

private struct JSONParser {
  let bytes: [UInt8]
  let isLenient: Bool
  var index = 0

  /// The present byte; zero at the end.
  private var next: UInt8 { index < bytes.count ? bytes[index] : 0 }

  mutating func document() throws(Failure) -> JSON {
    _ = take("\u{FEFF}")
    let value = try value(depth: 0)
    try skipBlanks()
    guard index == bytes.count else { throw failure("expected the end of the document") }
    return value
  }

  private mutating func value(depth: Int) throws(Failure) -> JSON {
    guard depth <= JSON.maximumDepth else {
      throw failure("nested more than \(JSON.maximumDepth) levels deep")
    }
    try skipBlanks()
    switch next {
    case "\"": return .string(try string())
    case "[":
      index += 1
      var elements: [JSON] = []
      while try continues(until: "]", isFirst: elements.isEmpty) {
        elements.append(try value(depth: depth + 1))
      }
      return .array(elements)
    case "{":
      index += 1
      var members: [JSON.Member] = []
      while try continues(until: "}", isFirst: members.isEmpty) {
        guard next == "\"" else { throw failure("expected a key in straight double quotes") }
        let key = try string()
        try skipBlanks()
        guard take(byte: ":") else { throw failure("expected a colon") }
        members.append(JSON.Member(key, try value(depth: depth + 1)))
      }
      return .object(members)
    case "t" where take("true"): return .bool(true)
    case "f" where take("false"): return .bool(false)
    case "n" where take("null"): return .null
    default: return try number()
    }
  }

  /// Steps over a separator, or over the closing bracket, and tells whether another element follows.
  private mutating func continues(until end: Unicode.Scalar, isFirst: Bool) throws(Failure) -> Bool
  {
    try skipBlanks()
    if take(byte: end) { return false }
    if isFirst { return true }
    guard take(byte: ",") else { throw failure("expected a comma or \(end)") }
    try skipBlanks()
    return !(isLenient && take(byte: end))
  }

  private mutating func number() throws(Failure) -> JSON {
    let start = index
    _ = take(byte: "-")
    guard take(byte: "0") || digits() else { throw failure("expected a value") }
    if take(byte: "."), !digits() { throw failure("expected a digit") }
    if take(byte: "e") || take(byte: "E") {
      _ = take(byte: "+") || take(byte: "-")
      guard digits() else { throw failure("expected a digit") }
    }
    return .number(String(utf8: bytes[start..<index]))
  }

  private mutating func digits() -> Bool {
    let start = index
    while next.isDigit { index += 1 }
    return index > start
  }

  private mutating func string() throws(Failure) -> String {
    index += 1
    var unescaped: [UInt8] = []
    while true {
      let start = index
      while index < bytes.count, next != "\"", next != "\\", !(isLenient && next == "\n") {
        index += 1
      }
      let run = bytes[start..<index]
      if take(byte: "\"") {
        return unescaped.isEmpty ? String(utf8: run) : String(utf8: unescaped + run)
      }
      guard take(byte: "\\") else { throw failure("expected a closing quote") }
      unescaped += run
      UTF8.encode(try escape()) { unescaped.append($0) }
    }
  }

  private mutating func escape() throws(Failure) -> Unicode.Scalar {
    let letter = next
    guard letter.isOne(of: "\"\\/bfnrtu") else {
      throw failure("unknown escape; write a backslash as \\\\")
    }
    index += 1
    switch letter {
    case "b": return "\u{8}"
    case "f": return "\u{C}"
    case "n": return "\n"
    case "r": return "\r"
    case "t": return "\t"
    case "u":
      let (unit, end) = (try codeUnit(), index)
      if 0xD800..<0xDC00 ~= unit, take("\\u"), case let low = try codeUnit(), 0xDC00..<0xE000 ~= low
      {
        return Unicode.Scalar(0x10000 + (unit - 0xD800) << 10 + (low - 0xDC00)) ?? "\u{FFFD}"
      }
      index = end
      return Unicode.Scalar(unit) ?? "\u{FFFD}"
    default: return Unicode.Scalar(letter)
    }
  }

  private mutating func codeUnit() throws(Failure) -> UInt32 {
    let digits = bytes[index...].prefix(4)
    guard digits.count == 4, let unit = UInt32(String(utf8: digits), radix: 16) else {
      throw failure("expected four hexadecimal digits")
    }
    index += 4
    return unit
  }

  private mutating func skipBlanks() throws(Failure) {
    while true {
      while next.isBlank { index += 1 }
      guard isLenient, next == "/" || next == "#" || next == 0xC2 else { return }
      if take("//") || take("#") {
        while index < bytes.count, next != "\n", next != "\r" { index += 1 }
      } else if take("/*") {
        while !take("*/") {
          guard index < bytes.count else { throw failure("expected the end of a comment") }
          index += 1
        }
      } else if !take("\u{A0}") {  // Text that was copied from a web page is indented with these.
        return
      }
    }
  }

  private mutating func take(byte: Unicode.Scalar) -> Bool {
    guard next == byte else { return false }
    index += 1
    return true
  }

  private mutating func take(_ word: String) -> Bool {
    guard bytes[index...].starts(with: word.utf8) else { return false }
    index += word.utf8.count
    return true
  }

  private func failure(_ problem: String) -> Failure {
    let before = bytes[..<index]
    let column = index - (before.lastIndex(of: 10) ?? -1)
    let place = "line \(before.count { $0 == 10 } + 1), column \(column)"
    return Failure(
      .invalidData,
      "\(place): \(problem)" + (index == bytes.count ? ", but the text is cut off here" : ""))
  }
}
