import FoundationEssentials
import SyncCache
import SyncCore

/// What the engine wants of a list.
package struct PageRequest: Sendable {
  package enum Purpose: Sendable, Equatable {
    /// The list anew, to this many pages.
    case replace(pages: Int)
    /// The page that follows a `Batch.cursor`.
    case append(cursor: String)
    /// The list anew in an order that a stream has announced, with the stored entries as they are.
    case reorder(ids: [String], pages: Int)
  }

  package let list: ListPlan
  package let purpose: Purpose
  /// The ids on the list in their order, when appending.
  package var held: [String] = []
  /// The `Batch.memo` of the last refresh.
  package var memo: String?
  /// Whether to ask also for the costly or ever-moving parts.
  package var isThorough = true

  package init(list: ListPlan, purpose: Purpose) { (self.list, self.purpose) = (list, purpose) }

  var cursor: String? { if case .append(let cursor) = purpose { cursor } else { nil } }

  var pages: Int {
    switch purpose {
    case .replace(let pages), .reorder(_, let pages): pages
    case .append: 1
    }
  }
}

/// An entry as a source has made it.
package struct Draft: Sendable {
  package var entry: Entry
  /// Nil leaves any stored thread as it is.
  package var thread: CommentThread?
  /// Some comments failed to load, so a stored thread is better than this one.
  package var isThreadFaulty = false

  package init(_ entry: Entry, thread: CommentThread? = nil) {
    (self.entry, self.thread) = (entry, thread)
  }
}

/// One or more pages of a list, decoded and ready to be published.
package struct Batch: Sendable {
  /// The most entries on a list.
  package static let entryLimit = 200_000

  package enum Item: Sendable {
    // A draft is large, and an item is copied several times on its way to the store.
    indirect case confirmed(Draft)
    /// The origin did not confirm this id. Its stored copy stays on the list, if there is one.
    case earlier(id: String)
  }

  package var items: [Item]
  /// Where the next page starts; nil at the end.
  package var cursor: String?
  package var title: String?
  /// Entries that belong to the list without being on it, such as its channel. Nil keeps the earlier ones.
  package var attachments: [Entry]?
  /// A note for the next refresh of this list.
  package var memo: String?
  /// What is missing from a list that is still worth publishing.
  package var problem: Failure?

  package init(items: [Item], cursor: String? = nil) { (self.items, self.cursor) = (items, cursor) }

  package init(_ entries: [Entry], cursor: String? = nil) {
    self.init(items: entries.map { .confirmed(Draft($0)) }, cursor: cursor)
  }

  /// For lists of things that are fetched one by one: a failed one keeps its earlier copy, and a nil one is gone.
  init(ids: [String], results: [Result<Item?, any Error>]) {
    self.init(items: [])
    items.reserveCapacity(ids.count)
    var failures: [Failure] = []
    for (id, result) in zip(ids, results) {
      switch result {
      case .success(let item): if let item { items.append(item) }
      case .failure(let error):
        items.append(.earlier(id: id))
        failures.append(Failure(error))
      }
    }
    // The failure that ends soonest decides when the list is tried again: one URL that is gone must not stop the others.
    let soonest = failures.min { $0.pausedUntil ?? .distantPast < $1.pausedUntil ?? .distantPast }
    problem = soonest.map {
      failures.count == 1 ? $0 : $0.prefixed("\(failures.count) of \(ids.count) failed, among them")
    }
  }

  /// This batch, unless nothing in it was confirmed because everything failed.
  func unlessAllFailed() throws -> Batch {
    if let problem, !items.contains(where: { if case .confirmed = $0 { true } else { false } }) {
      throw problem
    }
    return self
  }

  package static func check(count: Int) throws {
    guard count > entryLimit else { return }
    throw Failure(.refused, "\(count) entries are over the limit of \(entryLimit) for a list")
  }
}
