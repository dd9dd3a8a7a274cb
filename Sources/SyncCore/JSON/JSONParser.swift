extension JSON {
  package static let maximumDepth = 128

  /// Parses UTF-8. Broken characters become U+FFFD. `lenient` allows comments and trailing commas.
  /// A failure gives the line and the column, and never quotes the text, which may hold secrets.
  package init(parsing bytes: [UInt8], lenient: Bool = false) throws(Failure) {
    var parser = JSONParser(bytes: bytes, isLenient: lenient)
    self = try parser.document()
  }

  package init?(text: String) {
    // For callers that have no use for the reason.
    try? self.init(parsing: Array(text.utf8))
  }
}

private struct JSONParser {
  private static let byteOrderMark = "\u{FEFF}"
  private static let noBreakSpace = "\u{A0}"
  private static let replacementCharacter: Unicode.Scalar = "\u{FFFD}"

  let bytes: [UInt8]
  let isLenient: Bool
  var index = 0

  // MARK: Structure

  mutating func document() throws(Failure) -> JSON {
    take(Self.byteOrderMark)
    let value = try value(depth: 0)
    try skipBlanks()
    guard isAtEnd else { throw failure("expected the end of the document") }
    return value
  }

  private mutating func value(depth: Int) throws(Failure) -> JSON {
    guard depth <= JSON.maximumDepth else {
      throw failure("nested more than \(JSON.maximumDepth) levels deep")
    }
    try skipBlanks()
    switch next {
    case "\"": return .string(try string())
    case "[": return .array(try elements(depth: depth + 1))
    case "{": return .object(try members(depth: depth + 1))
    case "t" where take("true"): return .bool(true)
    case "f" where take("false"): return .bool(false)
    case "n" where take("null"): return .null
    default: return .number(try number())
    }
  }

  private mutating func elements(depth: Int) throws(Failure) -> [JSON] {
    take(byte: "[")
    var elements: [JSON] = []
    while try hasMore(before: "]", isFirst: elements.isEmpty) {
      elements.append(try value(depth: depth))
    }
    return elements
  }

  private mutating func members(depth: Int) throws(Failure) -> [JSON.Member] {
    take(byte: "{")
    var members: [JSON.Member] = []
    while try hasMore(before: "}", isFirst: members.isEmpty) {
      guard next == "\"" else { throw failure("expected a key in straight double quotes") }
      let key = try string()
      try skipBlanks()
      guard take(byte: ":") else { throw failure("expected a colon") }
      members.append(JSON.Member(key, try value(depth: depth)))
    }
    return members
  }

  /// Steps over a comma or the closing bracket, and tells whether another element follows.
  private mutating func hasMore(before end: Unicode.Scalar, isFirst: Bool) throws(Failure) -> Bool {
    try skipBlanks()
    if take(byte: end) { return false }
    if isFirst { return true }
    guard take(byte: ",") else { throw failure("expected a comma or \(end)") }
    try skipBlanks()
    let wasTrailingComma = isLenient && take(byte: end)
    return !wasTrailingComma
  }

  // MARK: Numbers

  private mutating func number() throws(Failure) -> String {
    let start = index
    take(byte: "-")
    guard take(byte: "0") || takeDigits() else { throw failure("expected a value") }
    if take(byte: ".") {
      guard takeDigits() else { throw failure("expected a digit") }
    }
    if take(byte: "e") || take(byte: "E") {
      if next == "+" || next == "-" { index += 1 }
      guard takeDigits() else { throw failure("expected a digit") }
    }
    return String(utf8: bytes[start..<index])
  }

  private mutating func takeDigits() -> Bool {
    let start = index
    while next.isDigit {
      index += 1
    }
    return index > start
  }

  // MARK: Strings

  private mutating func string() throws(Failure) -> String {
    take(byte: "\"")
    var unescaped: [UInt8] = []
    while true {
      let start = index
      while isAtPlainText {
        index += 1
      }
      let plainText = bytes[start..<index]
      if take(byte: "\"") {
        // Most strings have no escapes, and need no second copy.
        return unescaped.isEmpty ? String(utf8: plainText) : String(utf8: unescaped + plainText)
      }
      guard take(byte: "\\") else { throw failure("expected a closing quote") }
      unescaped += plainText
      UTF8.encode(try escape()) { unescaped.append($0) }
    }
  }

  private var isAtPlainText: Bool {
    guard !isAtEnd else { return false }
    switch next {
    case "\"", "\\": return false
    // In what a person wrote, a forgotten quote is best reported on its own line.
    case "\n": return !isLenient
    default: return true
    }
  }

  /// The character that the text after a backslash stands for.
  private mutating func escape() throws(Failure) -> Unicode.Scalar {
    let letter = next
    guard letter.isOne(of: #""\/bfnrtu"#) else {
      throw failure(#"unknown escape; write a backslash as \\"#)
    }
    index += 1
    switch letter {
    case "b": return "\u{8}"
    case "f": return "\u{C}"
    case "n": return "\n"
    case "r": return "\r"
    case "t": return "\t"
    case "u": return try unicodeEscape() ?? Self.replacementCharacter
    default: return Unicode.Scalar(letter)
    }
  }

  /// Nil for a surrogate that lacks its other half.
  private mutating func unicodeEscape() throws(Failure) -> Unicode.Scalar? {
    let first = try codeUnit()
    let afterFirst = index
    if UTF16.isLeadSurrogate(first), take("\\u") {
      let second = try codeUnit()
      if UTF16.isTrailSurrogate(second) { return Unicode.Scalar(lead: first, trail: second) }
      index = afterFirst
    }
    return Unicode.Scalar(first)
  }

  private mutating func codeUnit() throws(Failure) -> UTF16.CodeUnit {
    let length = 4
    let digits = bytes[index...].prefix(length)
    guard digits.count == length, let unit = UInt16(String(utf8: digits), radix: 16) else {
      throw failure("expected four hexadecimal digits")
    }
    index += length
    return unit
  }

  // MARK: Blanks and comments

  private mutating func skipBlanks() throws(Failure) {
    while true {
      while next.isBlank {
        index += 1
      }
      guard isLenient, try takeLenientBlank() else { return }
    }
  }

  /// Steps over a comment, or a no-break space: text from a web page is indented with those.
  private mutating func takeLenientBlank() throws(Failure) -> Bool {
    if take("//") || take("#") {
      skipRestOfLine()
      return true
    }
    if take("/*") {
      try skipRestOfComment()
      return true
    }
    return take(Self.noBreakSpace)
  }

  private mutating func skipRestOfLine() {
    while !isAtEnd, next != "\n", next != "\r" {
      index += 1
    }
  }

  private mutating func skipRestOfComment() throws(Failure) {
    while !take("*/") {
      guard !isAtEnd else { throw failure("expected the end of a comment") }
      index += 1
    }
  }

  // MARK: The place in the text

  private var isAtEnd: Bool { index >= bytes.count }

  /// The present byte; zero at the end.
  private var next: UInt8 { isAtEnd ? 0 : bytes[index] }

  @discardableResult
  private mutating func take(byte: Unicode.Scalar) -> Bool {
    guard next == byte else { return false }
    index += 1
    return true
  }

  @discardableResult
  private mutating func take(_ word: String) -> Bool {
    guard bytes[index...].starts(with: word.utf8) else { return false }
    index += word.utf8.count
    return true
  }

  private func failure(_ problem: String) -> Failure {
    let before = bytes[..<index]
    let line = before.count { $0 == "\n" } + 1
    let column = before.reversed().prefix { $0 != "\n" }.count + 1
    let remark = isAtEnd ? ", but the text is cut off here" : ""
    return Failure(.invalidData, "line \(line), column \(column): \(problem)\(remark)")
  }
}

extension Unicode.Scalar {
  /// Each half of a surrogate pair holds ten bits of a character's distance from U+10000.
  fileprivate init?(lead: UTF16.CodeUnit, trail: UTF16.CodeUnit) {
    let tenBits: UInt32 = 0x3FF
    let high = UInt32(lead) & tenBits
    let low = UInt32(trail) & tenBits
    self.init(0x10000 + (high << 10) + low)
  }
}
