import FoundationEssentials
import SyncCore

/// Where a result was found.
public enum Tier: Sendable {
  /// In the reader's own memory.
  case memory
  /// In the cache file.
  case disk
}

/// A whole list, or one page of it, as one commit left it.
public struct Page: Sendable {
  /// The list that this belongs to.
  public internal(set) var list: ListSummary
  /// The entries in order.
  public internal(set) var entries: [Entry]
  /// The page's number, from 1; nil for a whole list.
  public let number: Int?
  /// Where this was found.
  public internal(set) var tier: Tier = .disk
  /// The time since the origin last confirmed the list.
  public internal(set) var age: Duration = .zero

  /// Whether a refresh is overdue.
  public var isStale: Bool { list.freshness == .stale }

  /// Tells a rebuilt file, whose revisions start again, from the one before it.
  let fileInstance: String
  /// When the list or the first of its entries may expire.
  let validUntil: Date?
  /// The reader's own edits that show here.
  var editIDs: [Int] = []

  /// Differs between two reads of a page if what they show may differ.
  struct Version: Equatable {
    let fileInstance: String
    let revision: Int
    let editIDs: [Int]
  }

  var version: Version {
    Version(fileInstance: fileInstance, revision: list.revision, editIDs: editIDs)
  }

  /// Differs between two reads of the same part of a list if its entries' content or order may
  /// differ, but not for a refresh that has found no change.
  package var contentChecksum: Checksum {
    var sum = Checksum(fileInstance)
    sum.add(list.revision)
    sum.add(list.entryCount)
    sum.add(list.pageSize)
    sum.add(list.title)
    return sum
  }

  /// Until then, only a commit can make another read of this page differ, apart from its `age`.
  package var unchangedUntil: Date {
    let turnsStaleAt = isStale ? nil : list.staleAt
    return [validUntil, turnsStaleAt].compactMap { $0 }.min() ?? .distantPast
  }

  /// The position in the list of the first entry.
  package var firstPosition: Int { Self.firstPosition(number: number, size: list.pageSize) }

  /// The number of entries here that `other` lacks.
  package func newEntryCount(against other: Page) -> Int {
    let known = Set(other.entries.map(\.key))
    return entries.count { !known.contains($0.key) }
  }

  static func firstPosition(number: Int?, size: Int) -> Int {
    let earlierPages = (number ?? 1) - 1
    return Int(clamping: Double(earlierPages) * Double(size)) + 1
  }
}

/// A list has changed.
public struct ListChange: Sendable {
  /// The same part of the list as it is now; nil if the list has been cleared or pruned.
  public let page: Page?
  /// How many of its entries are missing from the page that the caller holds.
  public let newEntryCount: Int
}
