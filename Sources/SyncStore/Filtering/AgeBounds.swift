import SyncCore

/// Finds the ages at which a clause may change its mind about an entry that stays as it is.
///
/// It knows `age` in comparison with a constant, and `age` or `position` as a whole term of an order,
/// where neither changes which of two entries comes first.
enum AgeBounds {
  private static let drifting: Set = ["age", "position"]
  private static let inequalities: Set = ["<", "<=", ">", ">="]
  private static let partsOfConstants: Set = ["+", "-", "*", "/", "cast", "as", "numeric"]

  /// Each is the SQL of a constant. Nil if the clause has another use for either column.
  static func find(in clause: [Syntax], isOrder: Bool) -> [String]? {
    let terms = clause.split { $0.isWord(",") }.filter { !(isOrder && isSortedBy($0)) }
    return bounds(inEachOf: terms.flatMap(expressions))
  }

  private static func isSortedBy(_ term: ArraySlice<Syntax>) -> Bool {
    guard let column = term.first?.word, drifting.contains(column) else { return false }
    return term.dropFirst().allSatisfy { $0.isWord("asc", "desc") }
  }

  private static func expressions(in pieces: ArraySlice<Syntax>) -> [ArraySlice<Syntax>] {
    let separates = ClauseReader.separatorFinder()
    return pieces.split { $0.word.map(separates) ?? false }
  }

  private static func bounds(inEachOf expressions: [ArraySlice<Syntax>]) -> [String]? {
    var all: [String] = []
    for expression in expressions {
      guard let own = bounds(in: expression.drop { $0.isWord("not") }) else { return nil }
      all += own
    }
    return all
  }

  private static func bounds(in expression: ArraySlice<Syntax>) -> [String]? {
    guard expression.contains(where: { $0.word.map(drifting.contains) ?? false }) else {
      var inner: [ArraySlice<Syntax>] = []
      for case .group(let pieces, _) in expression.map(\.kind) {
        inner += expressions(in: pieces[...])
      }
      return bounds(inEachOf: inner)
    }
    let operands = expression.split {
      $0.word.map(inequalities.contains) == true || $0.isWord("not", "between", "and")
    }
    let constants = operands.compactMap(constant)
    let ages = operands.filter { $0.count == 1 && $0.first?.isWord("age") == true }
    return ages.count == 1 && constants.count == operands.count - 1 && !constants.isEmpty
      ? constants : nil
  }

  private static func constant(_ pieces: ArraySlice<Syntax>) -> String? {
    var sql = ""
    for piece in pieces {
      sql += piece.written
      switch piece.kind {
      case .number, .string: break
      case .word(let word): guard partsOfConstants.contains(word) else { return nil }
      case .group(let inner, let closing):
        guard let content = constant(inner[...]) else { return nil }
        sql += content + closing
      }
    }
    return sql
  }
}
