import SyncCache
import SyncCore

/// The entries of one document as they are decoded, held to the limits of a list all along.
package struct DraftList: Sendable {
  /// Only a list that is longer than this is worth packing.
  private static let unpackedCount = 10_000

  package private(set) var items: [Batch.Item] = []
  private let limit: GrowthLimit
  private var size = 0

  init(documentSize: Int) {
    limit = .entries(inDocumentOf: documentSize)
  }

  package var entries: [Entry] { items.compactMap(\.draft?.entry) }

  mutating func add(_ entry: Entry, fetchNumber: FetchNumber? = nil) throws {
    try add(Draft(entry, fetchNumber: fetchNumber))
  }

  /// For an entry that is made later.
  mutating func keepPlace(for id: String) throws {
    try Batch.check(count: items.count + 1)
    items.append(.unconfirmed(id: id))
  }

  mutating func add(_ draft: consuming Draft) throws {
    size += draft.size
    try limit.check(size)
    try Batch.check(count: items.count + 1)
    if items.count >= Self.unpackedCount { draft.pack() }
    items.append(.confirmed(draft))
  }
}
