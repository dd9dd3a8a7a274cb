import SyncCore

/// Makes a filter's SQL mean what it seems to, or refuses it.
///
/// To SQLite any text is greater than any number, so that `age < '1d'` would hold for every entry.
/// Here, text that meets a number is read as a number, a duration or a date. The SQL is known to
/// compile, so it is only cut at its operators, from the weakest to the strongest.
enum ClauseReader {
  private static let separators: Set = [
    ",", "and", "or", "when", "then", "else", "select", "from", "where", "on", "having", "by", "as",
    "asc", "desc", "limit", "union", "all", "intersect", "except", "join",
  ]
  private static let comparisons: Set = [
    "=", "==", "!=", "<>", "<", "<=", ">", ">=", "is", "in", "between", "like", "glob", "isnull",
    "notnull",
  ]
  private static let partsOfComparisons = comparisons.union([
    "not", "and", "escape", "distinct", "from",
  ])
  private static let barsForOR = Failure(.usage, "|| joins text; between conditions, write OR")

  /// Throws a `Failure` that says what to write instead.
  static func read(_ sql: String) throws -> Operand {
    whole(of: try expressions(in: Syntax.parse(sql)))
  }

  /// With the separators between them.
  static func expressions(in pieces: [Syntax]) throws -> [Operand] {
    try split(pieces[...], at: separatorFinder()) { [try expression($0)] }
  }

  /// Tells of each word, in their order, whether it stands between two expressions.
  static func separatorFinder() -> (String) -> Bool {
    var previous: String?
    var isInBetween = false
    return { word in
      defer { previous = word }
      if word == "between" { isInBetween = true }
      if word == "and", exchange(&isInBetween, with: false) { return false }
      return separators.contains(word) && !(word == "from" && previous == "distinct")
    }
  }

  /// It has the kind of its only value, if it has no other.
  static func whole(of parts: [Operand]) -> Operand {
    Operand(parts, parts.values.count == 1 ? parts.values[0].kind : .unknown)
  }

  // MARK: Comparisons

  private static func expression(_ pieces: ArraySlice<Syntax>) throws -> Operand {
    try checkJoinsNoComparisons(pieces)
    let words = Set(pieces.compactMap(\.word))
    var parts = try split(pieces, at: partsOfComparisons.contains) { operand in
      let isList = pieces[..<operand.startIndex].last?.isWord("in") == true
      return try (isList ? list(in: operand) : nil) ?? [sum(operand)]
    }
    if !words.isDisjoint(with: ["like", "glob"]) {
      guard parts.values.first?.kind == .time else { return Operand(parts, .condition) }
      throw Failure(.usage, "a time is a number; to match its date, write date(published_at)")
    }
    if pieces.compactMap(\.word).filter(comparisons.contains) == ["in"] {
      parts = try reconcilingMembers(parts)
    } else if !words.isDisjoint(with: comparisons) {
      parts = try reconciling(parts)
    }
    return words.isDisjoint(with: partsOfComparisons)
      ? whole(of: parts) : Operand(parts, .condition)
  }

  /// These bind tighter than a comparison, so `a > 1 || b > 2` is `a > (1 || b) > 2`.
  private static func checkJoinsNoComparisons(_ pieces: ArraySlice<Syntax>) throws {
    func compares(_ piece: Syntax) -> Bool { piece.word.map(comparisons.contains) ?? false }
    guard let first = pieces.firstIndex(where: compares) else { return }
    let last = pieces.lastIndex { compares($0) || $0.isWord("not") } ?? first
    if pieces[first...last].contains(where: { $0.isWord("||", "|") }) { throw barsForOR }
    if pieces[first...last].contains(where: { $0.isWord("&") }) {
      throw Failure(.usage, "& works on bits; between conditions, write AND")
    }
  }

  /// The values after `IN`, each of which is compared.
  private static func list(in pieces: ArraySlice<Syntax>) throws -> [Operand]? {
    guard pieces.count == 1, let group = pieces.first,
      case .group(let inner, let closing) = group.kind,
      inner.first?.isWord("select", "with", "values") != true
    else { return nil }
    return try [Operand(group.written, .syntax)] + expressions(in: inner)
      + [Operand(closing, .syntax)]
  }

  /// Each is compared with the first value alone. If that may be anything, the list gets each text in
  /// both of its readings, and so stays one that SQLite can index.
  private static func reconcilingMembers(_ parts: [Operand]) throws -> [Operand] {
    let sought = parts.values.first?.kind
    guard sought == .unknown else { return sought == .text ? parts : try reconciling(parts) }
    return parts.map { member in
      guard case .literal = member.kind, let number = member.asNumber(beside: .number) else {
        return member
      }
      return Operand([member, Operand("\n,", .syntax), number], .unknown)
    }
  }

  private static func reconciling(_ parts: [Operand]) throws -> [Operand] {
    let unknown = parts.first { $0.kind == .unknown }
    guard let kind = parts.kindOfNumbers else {
      return unknown.map { other in parts.map { adapting($0, to: other) } } ?? parts
    }
    return try parts.map { part in
      if part.isNumber, unknown != nil { return Operand(part.cast, part.kind) }
      return part.kind == .literal("") ? part : try number(from: part, beside: kind)
    }
  }

  /// Text stays so for the entries in which the other value is text too.
  private static func adapting(_ part: Operand, to other: Operand) -> Operand {
    // Both are written twice, and again at each level of a nest.
    let longestRepeated = 200
    guard !part.isNumber, max(part.sql.utf8.count, other.sql.utf8.count) <= longestRepeated,
      let number = part.asNumber(beside: .number), number.isNumber
    else { return part }
    let isText = "typeof(\(other.sql)\n) = 'text'"
    return Operand(" CASE WHEN \(isText) THEN \(part.sql)\n ELSE \(number.sql) END ", .unknown)
  }

  private static func number(from part: Operand, beside kind: Operand.Kind) throws -> Operand {
    if let number = part.asNumber(beside: kind) { return number }
    let expected =
      switch kind {
      case .time: "a date such as '2026-01-31' or '2026-01-31 18:00'"
      case .duration: "a duration such as '90m' or '1d'"
      case .count: "a number"
      default: "a number, a duration such as '1d' or a date such as '2026-01-31'"
      }
    let text = part.sql.trimmed.printableLine.shortened(to: 60)
    throw Failure(.usage, "expected \(expected) in place of \(text)")
  }

  // MARK: Arithmetic

  private static func sum(_ pieces: ArraySlice<Syntax>) throws -> Operand {
    let parts = try split(pieces, at: ["+", "-"].contains) { [try product($0)] }
    guard parts.count > 1 else { return whole(of: parts) }
    let written = Operand(parts, .number).sql.trimmed
    if written.wholeMatch(of: /[0-9]{4}-[0-9]{2}-[0-9]{2}/) != nil {
      throw Failure(.usage, "a date goes in single quotes: '\(written)'")
    }
    let numbers = try parts.map { try number(from: $0, beside: .number) }
    let timeCount = numbers.count { $0.kind == .time }
    return Operand(numbers, timeCount == 2 ? .duration : numbers.kindOfNumbers ?? .number)
  }

  private static func product(_ pieces: ArraySlice<Syntax>) throws -> Operand {
    let parts = try split(pieces, at: ["*", "/", "%"].contains) { [try concatenation($0)] }
    guard parts.count > 1 else { return whole(of: parts) }
    // `7 * '1d'` is still in seconds, and `age / 3600` is not.
    let hasOtherUnit = parts.contains { $0.isNumber && $0.kind != .number }
    let numbers = try parts.map { try number(from: $0, beside: .number) }
    return Operand(numbers, hasOtherUnit ? .count : .number)
  }

  private static func concatenation(_ pieces: ArraySlice<Syntax>) throws -> Operand {
    let parts = try split(pieces, at: ["||"].contains) { [try Operand(term: $0)] }
    guard parts.count > 1 else { return whole(of: parts) }
    // As in `a || NOT b`, where the rest is cut off already.
    let endsEarly = parts.last?.kind == .syntax
    if endsEarly || parts.contains(where: { $0.kind == .condition }) { throw barsForOR }
    return Operand(parts, .unknown)
  }

  /// Has each run between some operators read, and keeps those as syntax.
  private static func split(
    _ pieces: ArraySlice<Syntax>, at isOperator: (String) -> Bool,
    read: (ArraySlice<Syntax>) throws -> [Operand]
  ) throws -> [Operand] {
    var parts: [Operand] = []
    var start = pieces.startIndex
    for index in pieces.indices where pieces[index].word.map(isOperator) == true {
      if start < index { parts += try read(pieces[start..<index]) }
      parts.append(Operand(pieces[index].written, .syntax))
      start = index + 1
    }
    return start < pieces.endIndex ? parts + (try read(pieces[start...])) : parts
  }
}
