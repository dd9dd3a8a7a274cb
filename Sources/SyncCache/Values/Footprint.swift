/// How the bytes of a cache divide among what it holds.
///
/// The sizes of entries and responses are those of their content. The search index and the slack in
/// SQLite's pages have no owner. The entries share as much of that as is plausible, by their size,
/// and the responses the rest.
package struct Footprint: Sendable {
  /// What the tables take with nothing in them.
  package static let emptyBytes = 492_000
  /// With less to go by, a ratio says more about the rest of the file.
  private static let leastTellingBytes = 200_000
  private static let usualEntryOverhead = 1.5
  private static let plausibleOverheads = 1.0...2.5

  private let entryOverhead: Double
  private let responseOverhead: Double

  package init(usedBytes: Int, entryBytes: Int, responseBytes: Int) {
    let content = Double(usedBytes) - Double(Self.emptyBytes)
    entryOverhead =
      Self.overhead(of: entryBytes, taking: content - Double(responseBytes))
      ?? Self.usualEntryOverhead
    responseOverhead =
      Self.overhead(of: responseBytes, taking: content - Double(entryBytes) * entryOverhead) ?? 1
  }

  /// What some entries and responses take in the file.
  package func bytes(forEntries entryBytes: Int, responses responseBytes: Int = 0) -> Int {
    Int(clamping: Double(entryBytes) * entryOverhead + Double(responseBytes) * responseOverhead)
  }

  private static func overhead(of bytes: Int, taking room: Double) -> Double? {
    guard bytes >= leastTellingBytes else { return nil }
    let ratio = room / Double(bytes)
    return min(max(ratio, plausibleOverheads.lowerBound), plausibleOverheads.upperBound)
  }
}
