import SyncCore

// What is between two operators: a literal, a column, a call, or something in brackets.
extension Operand {
  private static let kindsOfNames: [String: Kind] = [
    "published_at": .time, "first_seen_at": .time, "refreshed_at": .time, "age": .duration,
    "score": .count, "comment_count": .count, "position": .count,
    "source": .text, "id": .text, "kind": .text, "title": .text, "url": .text, "author": .text,
    "text": .text, "html": .text, "image_url": .text, "null": .text,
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
      let result = Self.call(name.word ?? "", with: try ClauseReader.expressions(in: arguments))
      self.init(name.written + call.written + result.sql + closing, result.kind)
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
      let inner = ClauseReader.whole(of: try ClauseReader.expressions(in: pieces))
      self.init(piece.written + inner.sql + closing, inner.kind)
    }
  }

  /// The arguments' SQL, with the kind of the result.
  private static func call(_ name: String, with parts: [Operand]) -> Operand {
    if choosingFunctions.contains(name) {
      guard let kind = parts.kindOfNumbers else { return Operand(parts, .unknown) }
      return Operand(parts.map { $0.asNumber(beside: kind) ?? $0 }, kind)
    }
    let kind = name == "strftime" ? kind(ofFormat: parts.first) : kindsOfFunctions[name]
    let parts = placesOfTimes[name].map { markingUnixTime(at: $0, in: parts) } ?? parts
    return Operand(parts, kind ?? .unknown)
  }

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
