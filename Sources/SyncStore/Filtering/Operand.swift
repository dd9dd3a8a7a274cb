import SyncCore

/// A piece of a filter's SQL, and what is known of its value.
struct Operand {
  enum Kind: Equatable, Sendable {
    /// Unix seconds.
    case time
    /// Seconds.
    case duration
    /// A number that is neither, such as a score.
    case count
    /// A number that may be any of the three.
    case number
    /// In single quotes.
    case literal(String)
    /// One of several literals, as a `CASE` gives. With the SQL of the same choice among their numbers.
    indirect case choice(numbers: String, kind: Kind)
    /// Text that a function has made of a time: a date, or else digits such as those of its year.
    case date
    case digits(areTime: Bool)
    case text, condition, null
    /// It differs from entry to entry, as the values in `details` do.
    case unknown
    /// No value, but a keyword, a comma or an operator.
    case syntax
  }

  /// Fewer digits are no Unix time of our day, but perhaps a year.
  private static let shortestTime = 9

  var sql: String
  var kind: Kind

  init(_ sql: String, _ kind: Kind) {
    self.sql = sql
    self.kind = kind
  }

  /// Takes its parts, with the syntax between them.
  init(_ parts: [Operand], _ kind: Kind) {
    self.init(parts.map(\.sql).joined(), kind)
  }

  /// Text as the number that it stands for, beside one of some kind. Nil if it stands for none.
  func asNumber(beside other: Kind) -> Operand? {
    let takesTime = other == .time || other == .number
    let takesDuration = other == .duration || other == .number
    switch kind {
    case .digits(let areTime):
      return Operand(cast, areTime ? .time : .count)
    case .choice(let numbers, let kind):
      return kind == other || [kind, other].contains(.number) ? Operand(numbers, kind) : nil
    case .literal(let text) where Self.isNumber(text):
      return other == .time && text.count < Self.shortestTime ? nil : Operand(cast, .number)
    case .literal(let text) where !Self.isDate(text):
      guard takesDuration, let duration = Duration(parsing: text) else { return nil }
      return Operand(" \(duration.wholeSeconds) ", .duration)
    case .literal, .date:
      return takesTime ? Operand(" CAST(strftime('%s', \(sql)\n) AS INTEGER) ", .time) : nil
    default:
      return self
    }
  }

  /// With the affinity by which SQLite reads the digits that it is compared with as a number.
  var cast: String { " CAST(\(sql)\n AS NUMERIC) " }

  var isNumber: Bool { [.time, .duration, .count, .number].contains(kind) }

  private static func isNumber(_ text: String) -> Bool {
    text.wholeMatch(of: /-?[0-9]+(\.[0-9]+)?/) != nil
  }

  /// As SQLite reads them.
  private static func isDate(_ text: String) -> Bool {
    let date =
      #/
      now | [0-9]{4} - (0[1-9] | 1[0-2]) - (0[1-9] | [12][0-9] | 3[01])
        ( [T\x20] ([01][0-9] | 2[0-3]) : [0-5][0-9] (: [0-5][0-9] (\.[0-9]+)? )?
          \x20? (Z | [+-] (0[0-9] | 1[0-4]) : [0-5][0-9])? )?
      /#
    return text.wholeMatch(of: date) != nil
  }
}

extension [Operand] {
  /// Without the syntax between them.
  var values: [Operand] { filter { $0.kind != .syntax } }

  /// What the numbers among them stand for. Nil if there is none.
  var kindOfNumbers: Operand.Kind? {
    [.time, .duration, .count, .number].first { kind in contains { $0.kind == kind } }
  }
}
