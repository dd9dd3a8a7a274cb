import FoundationEssentials

/// An entry that has come onto a list for the first time.
public struct Arrival: Sendable, Hashable {
  /// The entry as it is now. It may have left the list again.
  public internal(set) var entry: Entry
  /// Higher for a later arrival, and at least the Unix time in microseconds.
  public let seq: Int
  /// When it came.
  public let arrivedAt: Date
}

/// What is new on a list, as one commit left it.
public struct ArrivalBatch: Sendable {
  /// The list that they have arrived on.
  public let list: ListSummary
  /// In the order of arrival. Those that came together are in the order of the list.
  public internal(set) var arrivals: [Arrival]
  /// Where the next read goes on. Save it once the arrivals have been dealt with.
  public let cursor: ArrivalCursor
  /// The numbers that were still to be read before this batch, in their order.
  let unread: [ClosedRange<Int>]

  /// Where the next read goes on if only the first few arrivals have been dealt with.
  package func cursor(after count: Int) -> ArrivalCursor {
    guard let next = arrivals.dropFirst(count).first else { return cursor }
    return cursor.reopening(unread, from: next.seq)
  }
}
