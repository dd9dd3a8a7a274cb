import SyncCore

/// The tokens of some HTML as they are to be read, in a post and in an article alike: a formula is one
/// line of text, however it is written, and code has no line numbers.
struct ReadingTokenizer {
  enum Token {
    case html(HTMLTokenizer.Token)
    case formula(String)
  }

  private static let classesOfLineNumbers = [
    "lineno", "linenum", "line-num", "line_num", "line-no", "ln-num", "gutter",
  ]
  /// Most classes in code are shorter than any of those.
  private static let shortestClass = 6
  private static let wholeClassesOfLineNumbers = ["ln", "lnt"]
  private static let classesOfFormulas: Set = ["latex", "tex", "math"]
  /// How many tokens lie between a column of line numbers and its code, at most.
  private static let reachOfCode = 8

  var tags: HTMLTokenizer
  /// No text has come since a formula.
  private var isAfterFormula = false
  private var preformattedDepth = 0
  /// A look ahead has failed here. None starts before it, so that they take linear time.
  private var endOfLastLook = 0

  init(_ tags: HTMLTokenizer) {
    self.tags = tags
  }

  mutating func next() -> Token? {
    while let token = tags.next() {
      if case .start(let kind, let isSelfClosing) = token {
        if isAfterFormula, skipDrawingOfFormula(kind) { continue }
        if let formula = takeFormula(kind, isSelfClosing: isSelfClosing) {
          isAfterFormula = true
          return .formula(formula)
        }
        if !isSelfClosing, kind != .image, skipLineNumbers() { continue }
        if !isSelfClosing, kind == .preformatted { preformattedDepth += 1 }
      } else if case .end(.preformatted) = token {
        preformattedDepth = max(0, preformattedDepth - 1)
      } else if isAfterFormula, case .text(let range) = token {
        isAfterFormula = tags.bytes[range].allSatisfy(\.isBlank)
      }
      return .html(token)
    }
    return nil
  }

  // MARK: Formulas

  private mutating func takeFormula(_ kind: HTMLElementKind, isSelfClosing: Bool) -> String? {
    let text: String?
    var isDisplayed = false
    switch kind {
    case .formula where !isSelfClosing:
      isDisplayed = tags["display"] == "block"
      text = tags.takeContent().map(MathML.text)
    case .code where tags["type"]?.hasPrefix("math/tex") == true:
      isDisplayed = tags["type"]?.hasSuffix("display") == true
      text = tags.takeContent().map { String(utf8: $0) }
    case .image where isPictureOfFormula:
      text = tags["alt"]
    default:
      return nil
    }
    guard let line = text.flatMap(PlainText.line(_:)).map(Self.unwrapped) else { return nil }
    return isDisplayed ? " \(line) " : line
  }

  private var isPictureOfFormula: Bool {
    let classes = tags["class"]?.words ?? []
    return classes.contains { Self.classesOfFormulas.contains($0) || $0.hasPrefix("mwe-math") }
  }

  /// Without what wikis and site generators put around TeX.
  private static func unwrapped(_ source: String) -> String {
    for (start, end) in [
      (#"{\displaystyle "#, "}"), (#"{\textstyle "#, "}"), ("% <![CDATA[", "%]]>"),
    ] {
      if let rest = source.after(prefix: start), rest.hasSuffix(end) {
        return String(rest.dropLast(end.count)).trimmed
      }
    }
    return source
  }

  /// The same formula once more, for the eye.
  private mutating func skipDrawingOfFormula(_ kind: HTMLElementKind) -> Bool {
    guard tags["aria-hidden"] == "true" else { return false }
    return kind == .image || skipElement(holdingOnly: { _, _ in true })
  }

  // MARK: Line numbers

  /// They are within code or just before it. The code may be named for them too, and be a number.
  private mutating func skipLineNumbers() -> Bool {
    guard tags.hasAttributes, isNamedForLineNumbers, !Self.isCode(at: tags) else { return false }
    let isInCode = preformattedDepth > 0
    return skipElement(
      holdingOnly: { token, bytes in
        guard case .text(let range) = token else { return !Self.isImage(token) }
        return bytes[range].allSatisfy {
          $0.isDigit || $0.isBlank || isInCode && $0.isOne(of: ".:|")
        }
      }, followedBy: { isInCode || Self.startsWithCode($0) })
  }

  private static func isImage(_ token: HTMLTokenizer.Token) -> Bool {
    if case .start(.image, _) = token { true } else { false }
  }

  private static func isCode(at tags: HTMLTokenizer) -> Bool {
    ["pre", "code"].contains(tags.lowercased(tags.name))
  }

  private static func startsWithCode(_ rest: HTMLTokenizer) -> Bool {
    var tags = rest
    for _ in 1...reachOfCode {
      switch tags.next() {
      case .start where isCode(at: tags) || tags["class"]?.contains("code") == true: return true
      case .start: continue
      case .text(let range) where tags.bytes[range].allSatisfy(\.isBlank): continue
      default: return false
      }
    }
    return false
  }

  /// Numbers that are not to be copied along with the code may have no other mark.
  private var isNamedForLineNumbers: Bool {
    if let style = tags.rawValue(of: "style"), tags.bytes[style].offset(of: "user-select") != nil {
      return Style(tags["style"])["user-select"] == "none"
    }
    guard let range = tags.rawValue(of: "class") else { return false }
    let classes = tags.bytes[range]
    return Self.wholeClassesOfLineNumbers.contains { classes.elementsEqual($0.utf8) }
      || classes.count >= Self.shortestClass
        && Self.classesOfLineNumbers.contains { classes.offset(of: $0) != nil }
  }

  /// Steps over the element that has just begun, if it ends and meets both conditions.
  private mutating func skipElement(
    holdingOnly mayGo: (HTMLTokenizer.Token, _ bytes: [UInt8]) -> Bool,
    followedBy isSequel: (HTMLTokenizer) -> Bool = { _ in true }
  ) -> Bool {
    guard tags.name.lowerBound >= endOfLastLook else { return false }
    let name = tags.lowercased(tags.name)
    var ahead = tags
    var depth = 1
    while let token = ahead.next(), mayGo(token, ahead.bytes) {
      switch token {
      case .start(_, isSelfClosing: false) where ahead.lowercased(ahead.name) == name: depth += 1
      case .end where ahead.lowercased(ahead.name) == name: depth -= 1
      default: break
      }
      guard depth == 0 else { continue }
      guard isSequel(ahead) else { break }
      tags = ahead
      return true
    }
    endOfLastLook = ahead.name.lowerBound
    return false
  }
}
