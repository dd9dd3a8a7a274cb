/// The time of day in a written date, as in `15:04:05.250` or `3:04 p.m.`
struct ClockTime {
  let secondsAfterMidnight: Int
  private let hasSeconds: Bool

  /// Where a time starts, if there is one.
  static func index(in tokens: [DateToken]) -> Int? {
    tokens.indices.first { index in
      guard tokens[index].isNumber else { return false }
      var rest = tokens[index...]
      let isOffset = index > 0 && tokens[index - 1] == .sign("+")
      guard !isOffset, rest.takeNumber(digitCount: 1...2) != nil else { return false }
      return rest.take(.sign(":")) || takeHalfOfDay(from: &rest) != nil
    }
  }

  /// Nil if no clock shows such a time.
  init?(takenFrom tokens: inout ArraySlice<DateToken>) {
    var fields: [Int] = []
    fields.reserveCapacity(5)
    repeat {
      guard let field = tokens.takeNumber(digitCount: 1...2) else { return nil }
      fields.append(field)
    } while fields.count < 3 && tokens.take(.sign(":"))
    hasSeconds = fields.count == 3
    let hasFraction = hasSeconds && tokens.take(.sign("."))
    if hasFraction { _ = tokens.takeNumber(digitCount: 1...Int.max) }
    fields += repeatElement(0, count: 2)

    var hours = fields[0]
    if let start = Self.takeHalfOfDay(from: &tokens) {
      // "15:04 pm" says the same thing twice, and "15:04 am" two different ones.
      guard hours <= 12 || (start == 12 && hours < 24) else { return nil }
      hours = start + hours % 12
    }
    secondsAfterMidnight = (hours * 60 + fields[1]) * 60 + fields[2]
    // A day may end at 24:00, and a minute with a leap second.
    guard fields[1] < 60, fields[2] <= 60, secondsAfterMidnight <= 24 * 3600 else { return nil }
  }

  /// As in `10:00-11:00`, which is no offset from UTC.
  func startsRange(endingIn tokens: ArraySlice<DateToken>) -> Bool {
    var rest = tokens
    guard !hasSeconds, rest.take(.sign("-")), let hours = rest.takeNumber(digitCount: 1...2) else {
      return false
    }
    return hours >= secondsAfterMidnight / 3600
  }

  /// The hour at which the half starts.
  static func takeHalfOfDay(from tokens: inout ArraySlice<DateToken>) -> Int? {
    guard let word = tokens.first?.word else { return nil }
    var rest = tokens.dropFirst()
    let name = rest.take(.sign(".")) && rest.take(.word("m")) ? word + "m" : word
    guard name == "am" || name == "pm" else { return nil }
    _ = rest.take(.sign("."))
    tokens = rest
    return name == "am" ? 0 : 12
  }
}
