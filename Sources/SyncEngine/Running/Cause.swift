import SyncCore

/// What the failures of several lists, or of one list in several runs, have in common.
struct Cause: Hashable {
  private let words: String
  private let isOutage: Bool

  init(of failure: Failure) {
    isOutage = failure.isTransient || failure.isPause
    let mayNameParticulars = isOutage || failure.description.hasPrefix("HTTP ")
    words = mayNameParticulars ? Self.withoutParticulars(failure.description) : failure.description
  }

  /// Tells whether a list still fails as it did. One outage has many faces, such as a 502 and a timeout.
  /// It is stored.
  var checksum: Int { isOutage ? 0 : Checksum(words).value }

  /// Without hosts, ports, times and requests' ids. A refusal is the same cause as the pause after it.
  private static func withoutParticulars(_ text: String) -> String {
    let reason =
      text.firstRange(of: "; paused until").map { String(text[..<$0.lowerBound]) } ?? text
    let words = reason.words
    let lasting = zip([""] + words, words).filter { previous, word in
      previous == "HTTP"
        || !word.utf8.dropLast().contains { $0 == "." } && !word.containsByte(where: \.isDigit)
    }
    return lasting.map(\.1).joined(separator: " ")
  }
}
