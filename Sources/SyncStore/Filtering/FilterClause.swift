import SyncCore
internal import SyncSQLite

/// A filter's `where` or `order_by`: SQL that is known to compile, and to read one entry alone.
package struct FilterClause: Sendable {
  package enum Kind: Sendable {
    case condition, order
  }

  static let mentions = "mentions"
  private static let keyColumn = "_entry_key"
  private static let lengthLimit = 100_000
  private static let columns = [
    "source", "id", "kind", "title", "url", "author", "text", "html", "published_at", "image_url",
    "score", "comment_count", "details", "first_seen_at", "refreshed_at", "age", "position",
  ]
  /// Each costs a query at every rebuild.
  private static let mostAgeBounds = 100
  private static let changingFunctions: Set = [
    "date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff", "current_date",
    "current_time", "current_timestamp", "random", "randomblob",
  ]

  /// Whether it may give another result for the same entries.
  package let changesWithTime: Bool
  /// The ages in seconds at which it may do so. Nil if it may at any time, or when other entries move.
  let ageBounds: [Int]?
  let usesMentions: Bool
  let usesPosition: Bool
  /// As the `ClauseReader` has it, and with the entry's key, as `_entry_key`, for a first argument of each
  /// `mentions`.
  let text: String

  /// Throws a `Failure` that says what is wrong with it.
  package init(_ kind: Kind, _ written: String) throws {
    guard written.utf8.count <= Self.lengthLimit else {
      throw Failure(.usage, "it is over the limit of \(ByteCount.brief(Self.lengthLimit))")
    }
    let inspector = try QueryInspector()
    func inspect(_ clause: String, columns: [String]) throws {
      let entry = columns.map { "NULL AS \($0)" }.joined(separator: ", ")
      try inspector.inspect("SELECT 1 FROM (SELECT \(entry)) \(clause)", allowing: Self.mentions)
    }
    let columns = Self.columns
    let bare = kind == .condition ? "WHERE \(written)" : "ORDER BY \(written)"
    do {
      try inspect(bare, columns: columns)
    } catch let objection as QueryInspector.Objection {
      throw Failure(.usage, Self.explain(objection))
    }
    // What compiles both bare and in brackets can neither close them nor go on after its end.
    func checkIsWhole(_ sql: String) throws {
      let bracketed =
        kind == .condition ? "WHERE (\(sql)\n)" : "ORDER BY row_number() OVER (ORDER BY \(sql)\n)"
      guard (try? inspect(bracketed, columns: columns)) != nil else {
        let expected = kind == .condition ? "one expression" : "the terms of an ORDER BY"
        throw Failure(.usage, "expected \(expected) over one entry, and nothing after that")
      }
    }
    try checkIsWhole(written)
    let meant = try ClauseReader.read(written).sql
    try checkIsWhole(meant)
    func uses(anyOf names: [String]) -> Bool {
      (try? inspect(bare, columns: columns.filter { !names.contains($0) })) == nil
    }
    let isRestless =
      uses(anyOf: ["refreshed_at"])
      || !inspector.calledFunctions.isDisjoint(with: Self.changingFunctions)
    changesWithTime = isRestless || uses(anyOf: ["age"])
    let bounds = try AgeBounds.find(in: Syntax.parse(meant), isOrder: kind == .order)
    if let bounds, bounds.count <= Self.mostAgeBounds, !isRestless {
      // No age is greater or less than NULL.
      ageBounds = bounds.compactMap(inspector.number)
    } else {
      ageBounds = nil
    }
    usesPosition = uses(anyOf: ["position"])
    usesMentions = inspector.calledFunctions.contains(Self.mentions)
    if usesMentions, written.lowercased().contains(Self.keyColumn) {
      throw Failure(.usage, "the name \(Self.keyColumn) is reserved")
    }
    text = usesMentions ? Self.passingKeyToMentions(in: meant) : meant
  }

  private static func explain(_ objection: QueryInspector.Objection) -> String {
    switch objection {
    case .reachesOutside: "it may read only the columns of its own entry"
    case .hasParameter: "it may have no parameter; write the value itself"
    case .unknownColumn(let name):
      name.nearest(of: columns).map { "unknown column \(name.quoted); did you mean \($0.quoted)?" }
        ?? """
        unknown column \(name.quoted); text goes in single quotes, and the columns are \
        \(columns.joined(separator: ", "))
        """
    case .unknownFunction(let name):
      "unknown function \(name.quoted); there are SQLite's own, and \(mentions)('words')"
    case .other(let message): message.printableLine.shortened(to: 200)
    }
  }

  /// An SQL function sees only its arguments.
  private static func passingKeyToMentions(in sql: String) -> String {
    let tokens = Syntax.tokens(of: sql)
    return tokens.indices.map { index in
      let opensCall = index > 0 && tokens[index - 1].isWord(mentions) && tokens[index].isWord("(")
      return tokens[index].written + (opensCall ? "\(keyColumn), " : "")
    }.joined()
  }
}
