import SyncCore

// What is between two operators: a literal, a column, a call, or something in brackets.
extension Operand {
  private static let kindsOfNames: [String: Kind] = [
    "published_at": .time, "first_seen_at": .time, "refreshed_at": .time, "age": .duration,
    "score": .count, "comment_count": .count, "position": .count,
    "source": .text, "id": .text, "kind": .text, "title": .text, "url": .text, "author": .text,
    "text": .text, "html": .text, "image_url": .text, "null": .null,
    "current_date": .date, "current_timestamp": .date,
  ]
  private static let kindsOfFunctions: [String: Kind] = [
    "date": .date, "datetime": .date, "time": .text, "unixepoch": .time, "julianday": .count,
    "length": .count, "instr": .count, "count": .count, "json_array_length": .count,
    "abs": .number, "round": .number, "exists": .condition, FilterClause.mentions: .condition,
  ]
  /// Their result is one of their arguments.
  private static let choosingFunctions: Set = ["coalesce", "ifnull", "nullif", "min", "max"]
  private static let placesOfTimes = [
    "date": 0, "datetime": 0, "time": 0, "unixepoch": 0, "julianday": 0, "strftime": 1,
  ]

  init(term pieces: ArraySlice<Syntax>) throws {
    if pieces.count == 2, let name = pieces.first, let call = pieces.last,
      case .group(let arguments, let closing) = call.kind
    {
      let opening = Operand(name.written + call.written, .syntax)
      let parts = try [opening] + ClauseReader.expressions(in: arguments)
      self = Self.call(name.word ?? "", parts + [Operand(closing, .syntax)])
    } else {
      let parts = try pieces.map(Operand.init)
      self.init(parts, parts.count == 1 ? parts[0].kind : .unknown)
    }
  }

  private init(_ piece: Syntax) throws {
    switch piece.kind {
    case .string(let text): self.init(piece.written, .literal(text))
    case .number: self.init(piece.written, .number)
    case .word(let name): self.init(piece.written, Self.kindsOfNames[name] ?? .unknown)
    case .group(let pieces, let closing):
      let inner = try ClauseReader.expressions(in: pieces)
      let parts = [Operand(piece.written, .syntax)] + inner + [Operand(closing, .syntax)]
      let isCase = piece.written.first != "("
      self =
        isCase ? Self.choice(among: parts, after: ["then", "else"]) : ClauseReader.whole(of: parts)
    }
  }

  private static func call(_ name: String, _ parts: [Operand]) -> Operand {
    if choosingFunctions.contains(name) { return choice(among: parts, after: [name, ","]) }
    if name == "iif" { return choice(among: parts, after: [","]) }
    let kind = name == "strftime" ? kind(ofFormat: parts.values.first) : kindsOfFunctions[name]
    let parts = placesOfTimes[name].map { markingUnixTime(at: $0, in: parts) } ?? parts
    return Operand(parts, kind ?? .unknown)
  }

  /// Its value is one of the parts that follow some syntax. It is a number only if each of those is.
  private static func choice(among parts: [Operand], after words: Set<String>) -> Operand {
    let places = parts.indices.dropFirst().filter { place in
      let previous = parts[place - 1]
      return previous.kind == .syntax && previous.firstWord.map(words.contains) == true
        && parts[place].kind != .syntax && parts[place].kind != .null
    }
    let knownKind = places.map { parts[$0] }.kindOfNumbers
    var numbers = parts
    for place in places {
      guard let number = parts[place].asNumber(beside: knownKind ?? .number), number.isNumber else {
        return Operand(parts, .unknown)
      }
      numbers[place] = number
    }
    guard let kind = places.map({ numbers[$0] }).kindOfNumbers else {
      return Operand(parts, .unknown)
    }
    let result = Operand(numbers, kind)
    return knownKind == nil ? Operand(parts, .choice(numbers: result.sql, kind: kind)) : result
  }

  private var firstWord: String? { Syntax.tokens(of: sql).first?.word }

  private static func kind(ofFormat format: Operand?) -> Kind {
    guard case .literal(let format) = format?.kind else { return .unknown }
    if format.hasPrefix("%Y-%m-%d") || format.hasPrefix("%F") { return .date }
    let givesDigits = format.wholeMatch(of: /(%[deGHIjklmMsSuUVwWY])+/) != nil
    return givesDigits ? .digits(areTime: format == "%s") : .text
  }

  /// Without that modifier, SQLite takes a number for a Julian day, and gives NULL.
  private static func markingUnixTime(at place: Int, in parts: [Operand]) -> [Operand] {
    let arguments = parts.indices.filter { parts[$0].kind != .syntax }.dropFirst(place)
    guard let time = arguments.first, parts[time].kind == .time else { return parts }
    if let next = arguments.dropFirst().first, case .literal(let modifier) = parts[next].kind,
      ["unixepoch", "auto"].contains(modifier.asciiLowercased)
    {
      return parts
    }
    var parts = parts
    parts[time].sql += "\n, 'unixepoch'"
    return parts
  }
}
