import FoundationEssentials
import SyncCore
import SyncHTTP

/// A date that names its month: RFC 822 and its misspellings. The day goes to libcurl, and all
/// other words make the time.
struct WordedDate {
  private static let months = [
    "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC",
  ]

  private var month: String?
  /// The day and the year, in the order of the text.
  private var numbers: [String] = []
  private var timeWords: [String] = []

  /// The text must be in upper case.
  init(_ text: String) {
    for word in text.replacing(",", with: " ").words {
      if !Self.startsWithDigit(word) {
        addName(word)
      } else if word.utf8.contains(UInt8(ascii: ":")) {
        timeWords = [word]
      } else {
        addHyphenated(word)
      }
    }
  }

  var unixSeconds: Int? {
    guard let month, numbers.count == 2 else { return nil }
    let hasPlaceholderYear = numbers.contains { $0.hasPrefix("000") }
    guard !hasPlaceholderYear else { return nil }
    let midnight = "\(numbers[0]) \(month) \(numbers[1]) 00:00:00 GMT"
    guard let day = HTTPDate.lenient(midnight) else { return nil }
    return day.unixSeconds + LooseTime.secondsAfterMidnight(timeWords)
  }

  /// Takes `9TH`, `2001` or `09-SEP-2001`.
  private mutating func addHyphenated(_ word: String) {
    for part in word.parts("-") {
      if Self.startsWithDigit(part) {
        numbers.append(String(utf8: part.utf8.prefix(while: \.isDigit)))
      } else {
        addName(part)
      }
    }
  }

  private mutating func addName(_ word: String) {
    let followsTime = !timeWords.isEmpty
    // Before the time the later month wins, since "Mar" is also Tuesday in several languages.
    let mayBeMonth = month == nil || !followsTime
    if mayBeMonth, let name = Self.months.first(where: word.hasPrefix) {
      month = name
    } else if followsTime {
      timeWords.append(word)
    }
  }

  private static func startsWithDigit(_ word: String) -> Bool { word.utf8.first?.isDigit == true }
}
