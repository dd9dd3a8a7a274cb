import FoundationEssentials
import SyncCache
import SyncCore

/// One or more pages of a list, decoded and ready to be committed.
package struct Batch: Sendable {
  /// The most entries on a list.
  package static let entryLimit = 200_000

  // A draft is large, and an item is copied several times on its way to the store.
  package indirect enum Item: Sendable {
    case confirmed(Draft)
    /// The origin did not confirm this id. Its stored copy stays on the list, if there is one.
    case unconfirmed(id: String)
    /// Its reply is as it was. So it is confirmed if it is on the stored list, and else stays off.
    case unchanged(id: String)

    package var isConfirmed: Bool {
      if case .unconfirmed = self { false } else { true }
    }

    package var isUnchanged: Bool {
      if case .unchanged = self { true } else { false }
    }

    package var draft: Draft? {
      if case .confirmed(let draft) = self { draft } else { nil }
    }

    /// An item without a draft stays as it is.
    package func renamed(_ id: String) -> Item {
      draft.map { .confirmed($0.renamed(id)) } ?? self
    }

    package var id: String {
      switch self {
      case .confirmed(let draft): draft.id
      case .unconfirmed(let id), .unchanged(let id): id
      }
    }
  }

  /// What is probably a mistake in the config, though the list loads.
  package struct Warning: Sendable, CustomStringConvertible {
    let subject: String
    let problem: String
    /// It is void unless each page gives it.
    var isAboutAllItems = false

    package var description: String { "\(subject) \(problem)" }
  }

  package var items: [Item]
  /// How many more its page has, which have no id.
  var skippedCount = 0
  /// Where the next page starts; nil at the end.
  package var cursor: String?
  /// The origin itself has named that page, so it may have items even if this one has none.
  var isCursorNamed = true
  /// The ids of what was there before `ListRequest.backlogEnd`, and was left unread. They do not
  /// arrive.
  package var backlog: [String] = []
  /// For a list that takes it from its origin. Nil leaves it as it is.
  package var pageSize: Int?
  package var title: String?
  /// Entries that belong to the list without being on it, such as its channel. Nil keeps the
  /// earlier ones.
  package var attachments: [Item]?
  /// The source's own note, which it is handed at the next load of this list. Nil leaves it as it is.
  package var state: String?
  /// What is missing from a list that is still worth committing.
  package var problem: Failure?
  /// That is a whole page, and not just some entries.
  package var lacksPage = false
  /// A problem that is too small to count as a failure of the list, and is only logged.
  package private(set) var toleratedProblem: Failure?
  package var warnings: [Warning] = []
  /// Whether the stored list comes from another version of the decoder, which may have made other
  /// ids for the same entries.
  package var isFromNewDecoder = false
  /// Set in place of any items if they cannot fit within `max_size`: about the bytes of them all.
  package private(set) var excessiveSize: Int?

  package init(items: [Item], cursor: String? = nil) {
    self.items = items
    self.cursor = cursor
  }

  package init(_ drafts: [Draft], cursor: String? = nil) {
    self.init(items: drafts.map(Item.confirmed), cursor: cursor)
  }

  init(tooLarge size: Int) {
    self.init(items: [])
    excessiveSize = size
  }

  /// For things that are fetched one by one: one that fails is unconfirmed, and a nil one is gone.
  init(ids: [String], results: [Result<Item?, any Error>]) {
    self.init(items: [])
    var failures: [Failure] = []
    for (id, result) in zip(ids, results) {
      switch result {
      case .success(let item):
        if let item { items.append(item) }
      case .failure(let error):
        items.append(.unconfirmed(id: id))
        failures.append(Failure(error))
      }
    }
    problem = Self.summary(of: failures, among: ids.count)
  }

  /// Whether it takes any entry to be stored as it was.
  package var buildsOnStoredList: Bool {
    items.contains(where: \.isUnchanged) || attachments?.contains(where: \.isUnchanged) == true
  }

  /// About the bytes of the entries that it brings.
  package var size: Int { items.reduce(0) { $0 + ($1.draft?.size ?? 0) } }

  /// Nil if its entries have turned out, one by one, to be just the stored list.
  func unlessUnchanged(since request: ListRequest) -> Batch? {
    let isUnchanged = !items.isEmpty && items.allSatisfy(\.isUnchanged) && state == request.state
    return isUnchanged ? nil : self
  }

  package static func check(count: Int) throws {
    guard count > entryLimit else { return }
    throw Failure(.refused, "the entries are over the limit of \(entryLimit) for a list")
  }

  mutating func tolerateProblem() {
    toleratedProblem = problem.take()
  }

  /// Throws the problem if nothing at all was confirmed.
  func checkAnySucceeded() throws {
    if let problem, !items.contains(where: \.isConfirmed) { throw problem }
  }

  /// The failure that ends soonest decides when the list is tried again: one URL that is gone must
  /// not stop the others.
  static func summary(of failures: [Failure], among total: Int) -> Failure? {
    func end(_ failure: Failure) -> Date { failure.pausedUntil ?? .distantPast }
    let soonest = failures.min { end($0) < end($1) }
    guard failures.count > 1 else { return soonest }
    return soonest?.prefixed("\(failures.count) of \(total) failed, among them")
  }
}
