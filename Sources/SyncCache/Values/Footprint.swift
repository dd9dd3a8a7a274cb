/// How the bytes of a cache divide among what it holds.
///
/// The sizes of entries and responses are those of their content. The search index and the slack in
/// SQLite's pages have no owner, so the entries share them by their size.
package struct Footprint: Sendable {
  /// What the tables take with nothing in them.
  package static let emptyBytes = 290_000
  /// With little to go by, the ratio says more about the rest of the file than about entries.
  private static let leastTellingBytes = 200_000
  private static let usualOverhead = 1.5
  private static let plausibleOverheads = 1.0...2.5

  private let overhead: Double

  package init(usedBytes: Int, entryBytes: Int, responseBytes: Int) {
    guard entryBytes >= Self.leastTellingBytes else {
      overhead = Self.usualOverhead
      return
    }
    let ratio =
      (Double(usedBytes) - Double(responseBytes) - Double(Self.emptyBytes)) / Double(entryBytes)
    overhead = min(
      max(ratio, Self.plausibleOverheads.lowerBound), Self.plausibleOverheads.upperBound)
  }

  /// What some entries and responses take in the file.
  package func bytes(forEntries entryBytes: Int, responses responseBytes: Int = 0) -> Int {
    Int(clamping: Double(entryBytes) * overhead + Double(responseBytes))
  }
}
