import SyncCore

/// What a robots.txt allows one product (RFC 9309).
package struct RobotRules: Sendable {
  private struct Rule {
    let isAllowing: Bool
    /// In normal form.
    let pattern: String
  }

  /// The rest of a longer file is not read.
  private static let longestFile = 512 * 1024

  private var rules: [Rule] = []

  /// `product` is in lower case. The groups that name it count, or else those for `*`.
  package init(_ file: [UInt8], product: String) {
    var lines = Self.lines(of: file.prefix(Self.longestFile))
    // A rule that is cut short would cover more than it should.
    if file.count > Self.longestFile, !lines.isEmpty { lines.removeLast() }
    self.init(lines: lines, product: product)
  }

  /// From their own `text`.
  package init(text: String) {
    self.init(lines: Self.lines(of: ArraySlice(text.utf8)), product: "*")
  }

  private init(lines: [ArraySlice<UInt8>], product: String) {
    var own: [Rule]?
    var general: [Rule] = []
    var agents: Set<String> = []
    var hasGroupRules = false
    for (key, value) in lines.compactMap(Self.record) {
      if key == "user-agent" {
        if hasGroupRules { agents = [] }
        hasGroupRules = false
        let token = Self.token(in: value)
        agents.insert(token)
        if token == product, own == nil { own = [] }
      } else if key == "allow" || key == "disallow" {
        hasGroupRules = true
        guard !value.isEmpty else { continue }
        let rule = Rule(isAllowing: key == "allow", pattern: Self.normalized(value))
        if agents.contains(product) { own?.append(rule) }
        if agents.contains("*") { general.append(rule) }
      }
    }
    rules = own ?? general
  }

  /// A robots.txt with these rules for everyone.
  package var text: String {
    let lines = rules.map { ($0.isAllowing ? "Allow:" : "Disallow:") + $0.pattern }
    return (["User-agent:*"] + lines).joined(separator: "\n")
  }

  /// The longest rule that matches decides, and of two as long, the one that allows.
  package func allows(_ url: WebURL) -> Bool {
    let query = url.query.isEmpty ? "" : "?" + url.query.joined(separator: "&")
    // A server takes `%2e%2e` for `..`.
    let path = WebURL(url.origin + Self.normalized(url.path))?.path ?? url.path
    // To match these two signs themselves, a rule has to encode them.
    let target = ArraySlice(Self.normalized(path + query, alsoEncoding: "*$").utf8)
    func weight(of rule: Rule) -> Int { 2 * rule.pattern.utf8.count + (rule.isAllowing ? 1 : 0) }
    let matching = rules.filter { Self.matches(target, pattern: $0.pattern) }
    return matching.max { weight(of: $0) < weight(of: $1) }?.isAllowing ?? true
  }

  // MARK: Reading

  private static func lines(of text: ArraySlice<UInt8>) -> [ArraySlice<UInt8>] {
    text.split { $0 == "\n" || $0 == "\r" }
  }

  private static func record(in line: ArraySlice<UInt8>) -> (key: String, value: String)? {
    // A byte order mark goes with the blanks.
    let record = line.drop { !$0.isVisibleASCII }.prefix { $0 != "#" }
    let (key, value) = String(utf8: record).cut(at: ":")
    return value.map { (key.trimmed.asciiLowercased, $0.trimmed) }
  }

  /// A version may follow it.
  private static func token(in agent: String) -> String {
    if agent.words.first == "*" { return "*" }
    return String(utf8: agent.utf8.prefix { $0.isLetter || $0.isOne(of: "-_") }).asciiLowercased
  }

  // MARK: Matching

  /// What needs no percent-encoding has none, and all that is not ASCII has it, in upper case.
  private static func normalized(_ path: String, alsoEncoding signs: StaticString = "") -> String {
    var result: [UInt8] = []
    var rest = ArraySlice(path.utf8)
    while var byte = rest.popFirst() {
      var isEncoded = !byte.isVisibleASCII || byte.isOne(of: signs)
      if byte == "%", let decoded = Self.byte(inHexAt: rest) {
        rest = rest.dropFirst(2)
        byte = decoded
        isEncoded = !byte.isLetter && !byte.isDigit && !byte.isOne(of: "-._~")
      }
      if isEncoded {
        result += byte.percentEscape.utf8
      } else {
        result.append(byte)
      }
    }
    return String(utf8: result)
  }

  private static func byte(inHexAt text: ArraySlice<UInt8>) -> UInt8? {
    let digits = text.prefix(2)
    guard digits.count(where: { $0.isDigit || $0.isLetter }) == 2 else { return nil }
    return UInt8(String(utf8: digits), radix: 16)
  }

  /// Each piece between two stars is taken at its first place, so nothing is tried twice.
  private static func matches(_ target: ArraySlice<UInt8>, pattern: String) -> Bool {
    let isAnchored = pattern.hasSuffix("$")
    var pieces = (isAnchored ? String(pattern.dropLast()) : pattern).parts("*")[...]
    guard let first = pieces.popFirst(), target.starts(with: first.utf8) else { return false }
    var rest = target.dropFirst(first.utf8.count)
    if isAnchored {
      guard let last = pieces.popLast() else { return rest.isEmpty }
      guard rest.suffix(last.utf8.count).elementsEqual(last.utf8) else { return false }
      rest = rest.dropLast(last.utf8.count)
    }
    for piece in pieces where !piece.isEmpty {
      guard let offset = rest.offset(of: piece) else { return false }
      rest = rest.dropFirst(offset + piece.utf8.count)
    }
    return true
  }
}

extension Failure {
  package static let forbiddenByRobots = Failure(
    .refused, "the site's robots.txt forbids fetching it")
}
