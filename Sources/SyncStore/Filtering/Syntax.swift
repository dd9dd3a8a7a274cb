import SyncCore

/// A token of SQL that is known to compile, or some tokens in brackets. Put together again, they are
/// the text that was read.
struct Syntax {
  enum Kind {
    /// A keyword, an operator or a name, in lower case and without its quotes.
    case word(String)
    case string(String)
    case number
    /// What is between `(` and `)`, or `CASE` and `END`.
    case group([Syntax], closing: String)
  }

  private static let longOperators = ["->>", "->", "||", "<<", ">>", "<>", "<=", ">=", "==", "!="]
  /// SQLite's own parser took no more before 3.46.
  private static let depthLimit = 100

  let kind: Kind
  /// With the blanks and comments that follow it. For a group, only its opening.
  let written: String

  /// Throws a `Failure` if it is nested too deeply.
  static func parse(_ sql: String) throws -> [Syntax] {
    var open: [(opening: Syntax, before: [Syntax])] = []
    var pieces: [Syntax] = []
    for token in tokens(of: sql) {
      if token.isWord("(", "case") {
        guard open.count < depthLimit else {
          throw Failure(.usage, "it is nested more than \(depthLimit) levels deep")
        }
        open.append((token, pieces))
        pieces = []
      } else if let group = open.last, token.isWord(group.opening.isWord("(") ? ")" : "end") {
        let kind = Kind.group(pieces, closing: token.written)
        pieces = open.removeLast().before + [Syntax(kind: kind, written: group.opening.written)]
      } else {
        pieces.append(token)
      }
    }
    // A name such as `end` can be taken for a keyword, and nothing may get lost by that.
    return open.flatMap { $0.before + [$0.opening] } + pieces
  }

  static func tokens(of sql: String) -> [Syntax] {
    var tokens: [Syntax] = []
    var rest = ArraySlice(sql.utf8)
    skipGap(in: &rest)
    while !rest.isEmpty {
      let start = rest
      let kind = takeToken(from: &rest)
      skipGap(in: &rest)
      tokens.append(Syntax(kind: kind, written: String(utf8: start[..<rest.startIndex])))
    }
    return tokens
  }

  var word: String? {
    if case .word(let word) = kind { word } else { nil }
  }

  func isWord(_ words: String...) -> Bool { word.map(words.contains) ?? false }

  private static func takeToken(from rest: inout ArraySlice<UInt8>) -> Kind {
    let start = rest
    guard let first = rest.popFirst() else { return .word("") }
    if first.isOne(of: "'\"`[") {
      let quote = first == "[" ? UInt8(ascii: "]") : first
      rest = rest.drop { $0 != quote }.dropFirst()
      // A quote within a string is written twice.
      while first != "[", rest.first == quote {
        rest = rest.dropFirst().drop { $0 != quote }.dropFirst()
      }
      let content = String(utf8: start[..<rest.startIndex].dropFirst().dropLast())
      return first == "'" ? .string(content) : .word(content.asciiLowercased)
    }
    if first.isDigit || (first == "." && rest.first?.isDigit == true) {
      rest = rest.drop { $0.isPartOfName || $0 == "." }
      let hasSignedExponent =
        start[rest.startIndex - 1].lowercased == "e"
        && start.dropFirst().first?.lowercased != UInt8(ascii: "x")
      if hasSignedExponent { rest = rest.dropFirst().drop(while: \.isDigit) }
      return .number
    }
    let longOperator = longOperators.first { start.starts(with: $0.utf8) }
    rest =
      first.isPartOfName
      ? rest.drop(while: \.isPartOfName) : start.dropFirst(longOperator?.count ?? 1)
    return .word(String(utf8: start[..<rest.startIndex]).asciiLowercased)
  }

  /// Blanks and comments.
  private static func skipGap(in rest: inout ArraySlice<UInt8>) {
    while true {
      rest = rest.drop(while: \.isBlank)
      if rest.starts(with: "--".utf8) {
        rest = rest.after("\n")
      } else if rest.starts(with: "/*".utf8) {
        rest = rest.dropFirst(2).after("*/")
      } else {
        return
      }
    }
  }
}

extension UInt8 {
  fileprivate var isPartOfName: Bool {
    isLetter || isDigit || isOne(of: "_$") || !UTF8.isASCII(self)
  }
}
