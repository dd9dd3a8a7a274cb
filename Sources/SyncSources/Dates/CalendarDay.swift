import Glibc

/// The day in a written date. The name of its weekday, in any language, says nothing more.
struct CalendarDay {
  private struct Number {
    let value: Int
    let digitCount: Int

    var isFullYear: Bool { digitCount == 4 }
  }

  private static let firstYearOfLastCentury = 70

  /// Of its start in UTC.
  let unixSeconds: Int

  /// Nil unless the tokens are one day and nothing else.
  init?(_ tokens: ArraySlice<DateToken>) {
    var numbers: [Number] = []
    numbers.reserveCapacity(3)
    var wordBefore: String?
    var wordBetween: String?
    var dotCount = 0
    for token in tokens {
      switch token {
      case .number(let value, let count): numbers.append(Number(value: value, digitCount: count))
      case .word(let word) where numbers.isEmpty: wordBefore = word
      case .word(let word) where numbers.count == 1 && wordBetween == nil: wordBetween = word
      case .sign("."): if (1...2).contains(numbers.count) { dotCount += 1 }
      case .sign("-"), .sign("–"), .sign("/"), .sign(":"), .sign("|"), .sign("@"), .filler: break
      case .sign("·"), .sign("'"), .sign("("), .sign(")"): break
      default: return nil
      }
    }
    if numbers.count == 3, wordBetween == nil {
      self.init(numbers[0], numbers[1], numbers[2], isDayFirst: dotCount == 2)
      return
    }
    // "Mar" is also Tuesday, so a name before the day counts only if none follows the day.
    guard numbers.count == 2, let month = (wordBetween ?? wordBefore).flatMap(MonthName.number)
    else {
      return nil
    }
    if numbers[0].isFullYear { numbers.reverse() }
    // As in "mar. 10/12", which is a Tuesday with no year.
    if wordBetween == nil, wordBefore == "mar", !numbers[1].isFullYear { return nil }
    self.init(year: numbers[1], month: month, day: numbers[0].value)
  }

  /// With the year last and no dots, a day counts only if it can be read in just one way.
  private init?(_ first: Number, _ second: Number, _ third: Number, isDayFirst: Bool) {
    if first.isFullYear {
      self.init(year: first, month: second.value, day: third.value)
    } else if !third.isFullYear {
      return nil
    } else if isDayFirst || first.value > 12 || first.value == second.value {
      self.init(year: third, month: second.value, day: first.value)
    } else if second.value > 12 {
      self.init(year: third, month: first.value, day: second.value)
    } else {
      return nil
    }
  }

  private init?(year: Number, month: Int, day: Int) {
    guard year.isFullYear || year.digitCount == 2, (1...12).contains(month), (1...31).contains(day)
    else { return nil }
    let century = year.value < Self.firstYearOfLastCentury ? 2000 : 1900
    var fields = tm()
    fields.tm_year = Int32(year.value + (year.isFullYear ? 0 : century) - 1900)
    fields.tm_mon = Int32(month - 1)
    fields.tm_mday = Int32(day)
    unixSeconds = timegm(&fields)
    // `timegm` makes the 30th of February a day in March.
    guard fields.tm_mday == day else { return nil }
  }
}
