/// Steps through the text of JSON, and checks its syntax.
///
/// A failure gives the line and the column, and never quotes the text, which may hold secrets.
struct JSONScanner {
  /// What a value starts with. All but a container have been stepped over.
  enum Token {
    case null
    case bool(Bool)
    case number
    case string
    case arrayStart
    case objectStart
  }

  private static let byteOrderMark = "\u{FEFF}"
  private static let noBreakSpace = "\u{A0}"

  let bytes: [UInt8]
  private let isLenient: Bool
  private(set) var index: Int

  init(_ bytes: [UInt8], at index: Int = 0, isLenient: Bool = false) {
    self.bytes = bytes
    self.index = index
    self.isLenient = isLenient
  }

  // MARK: Structure

  /// Steps to the first value.
  mutating func beginDocument() throws(Failure) {
    take(Self.byteOrderMark)
    try skipBlanks()
  }

  mutating func endDocument() throws(Failure) {
    try skipBlanks()
    guard isAtEnd else { throw failure("expected the end of the document") }
  }

  mutating func token(depth: Int) throws(Failure) -> Token {
    guard depth <= JSON.maximumDepth else {
      throw failure("nested more than \(JSON.maximumDepth) levels deep")
    }
    switch next {
    case "\"":
      try skipString()
      return .string
    case "[" where take(byte: "["): return .arrayStart
    case "{" where take(byte: "{"): return .objectStart
    case "t" where take("true"): return .bool(true)
    case "f" where take("false"): return .bool(false)
    case "n" where take("null"): return .null
    default:
      try skipNumber()
      return .number
    }
  }

  mutating func skipValue(depth: Int = 0) throws(Failure) {
    let token = try token(depth: depth)
    var isFirst = true
    switch token {
    case .arrayStart:
      while try hasMore(before: "]", isFirst: isFirst) {
        try skipValue(depth: depth + 1)
        isFirst = false
      }
    case .objectStart:
      while try hasMore(before: "}", isFirst: isFirst) {
        try skipKey()
        try skipValue(depth: depth + 1)
        isFirst = false
      }
    default:
      break
    }
  }

  /// For a value whose syntax is known to be right. It is several times faster than `skipValue`.
  mutating func skipCheckedValue() {
    var depth = 0
    repeat {
      switch next {
      case "\"": skipCheckedString()
      case "[", "{":
        depth += 1
        index += 1
      case "]", "}":
        depth -= 1
        index += 1
      default:
        repeat { index += 1 } while depth == 0 && next.isOfNumberOrWord
      }
    } while depth > 0 && !isAtEnd
  }

  /// Steps over a key and its colon, to the value. Returns where the key is.
  @discardableResult
  mutating func skipKey() throws(Failure) -> Range<Int> {
    guard next == "\"" else { throw failure("expected a key in straight double quotes") }
    let start = index
    try skipString()
    let key = start..<index
    try skipBlanks()
    guard take(byte: ":") else { throw failure("expected a colon") }
    try skipBlanks()
    return key
  }

  /// Steps over a comma or the closing bracket, and tells whether another element follows.
  mutating func hasMore(before end: Unicode.Scalar, isFirst: Bool) throws(Failure) -> Bool {
    try skipBlanks()
    if take(byte: end) { return false }
    if isFirst { return true }
    guard take(byte: ",") else { throw failure("expected a comma or \(end)") }
    try skipBlanks()
    let wasTrailingComma = isLenient && take(byte: end)
    return !wasTrailingComma
  }

  // MARK: Numbers

  private mutating func skipNumber() throws(Failure) {
    take(byte: "-")
    guard take(byte: "0") || takeDigits() else { throw failure("expected a value") }
    if take(byte: ".") {
      guard takeDigits() else { throw failure("expected a digit") }
    }
    if take(byte: "e") || take(byte: "E") {
      if next == "+" || next == "-" { index += 1 }
      guard takeDigits() else { throw failure("expected a digit") }
    }
  }

  private mutating func takeDigits() -> Bool {
    let start = index
    while next.isDigit {
      index += 1
    }
    return index > start
  }

  // MARK: Strings

  /// The string that has been stepped over at `range`. Broken characters become U+FFFD.
  func string(at range: Range<Int>) throws(Failure) -> String {
    let content = bytes[range].dropFirst().dropLast()
    // Most strings have no escapes, and need no second copy.
    guard bytes.firstIndex(of: "\\", in: content.indices) != nil else {
      return String(utf8: content)
    }
    var scanner = JSONScanner(bytes, at: content.startIndex)
    var unescaped: [UInt8] = []
    unescaped.reserveCapacity(content.count)
    while true {
      let start = scanner.index
      scanner.skipPlainText()
      unescaped += bytes[start..<scanner.index]
      guard scanner.take(byte: "\\") else { return String(utf8: unescaped) }
      UTF8.encode(try scanner.escape()) { unescaped.append($0) }
    }
  }

  private mutating func skipString() throws(Failure) {
    take(byte: "\"")
    while true {
      skipPlainText()
      if take(byte: "\"") { return }
      guard take(byte: "\\") else { throw failure("expected a closing quote") }
      _ = try escape()
    }
  }

  private mutating func skipCheckedString() {
    // A quote is escaped if an odd number of backslashes come before it.
    while let quote = bytes.firstIndex(of: "\"", in: index + 1..<bytes.count) {
      index = quote
      var start = quote
      while bytes[start - 1] == "\\" { start -= 1 }
      if (quote - start).isMultiple(of: 2) { break }
    }
    index += 1
  }

  private mutating func skipPlainText() {
    // In what a person wrote, a forgotten quote is best reported on its own line.
    let end = bytes.withUnsafeBufferPointer { [index, isLenient] bytes in
      bytes[index...].firstIndex { $0 == "\"" || $0 == "\\" || ($0 == "\n" && isLenient) }
    }
    index = end ?? bytes.count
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
    case "u": return try unicodeEscape() ?? .replacementCharacter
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
    guard digits.count == length, let unit = UInt16(String(utf8: digits), radix: 16),
      digits.first?.isOne(of: "+-") == false
    else {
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

extension UInt8 {
  fileprivate var isOfNumberOrWord: Bool {
    isDigit || isLetter || self == "." || self == "-" || self == "+"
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
