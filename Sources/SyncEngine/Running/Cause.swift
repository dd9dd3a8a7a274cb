import SyncCore

/// What the failures of several lists, or of one list in several runs, have in common.
struct Cause: Hashable {
  private let words: String

  init(of failure: Failure) {
    let mayNameParticulars = failure.isTransient || failure.isPause
    words = mayNameParticulars ? Self.withoutParticulars(failure.description) : failure.description
  }

  /// It is stored.
  var checksum: Int { Checksum(words).value }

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
