import SyncCore
import SyncHTTP

/// Completes the items of one load of a list with their details, page by page.
///
/// It asks for those of an item that is new, has changed or is a bare id, and by hand for all. One whose
/// details fail keeps its stored entry, and is asked again at the next refresh.
struct DetailLoader {
  private let reader: DetailReader
  private let request: ListRequest
  private let fetcher: any Fetcher
  /// Nil if the stored entries have no details.
  private var earlier: DetailNotes?
  private var notes = DetailNotes()
  private var failures: [Failure] = []
  /// A checksum for each different URL.
  private var urls: Set<Int> = []
  private var itemCount = 0

  init(reader: DetailReader, request: ListRequest, fetcher: any Fetcher) {
    self.reader = reader
    self.request = request
    self.fetcher = fetcher
    earlier = DetailNotes(in: request.state)
    if request.cursor != nil {
      notes = earlier ?? notes
    } else if !request.isLoaded {
      earlier?.outdate()
    }
  }

  mutating func complete(_ page: JSONMapping.Page) async throws -> Batch {
    var batch = page.batch
    var toAsk: [WaitingItem] = []
    for waiting in page.waiting {
      batch.items[waiting.index] = .unconfirmed(id: entryID(of: waiting))
      // An item that the list repeats stays so, and gives way to its first occurrence.
      guard notes[waiting] == nil else { continue }
      enrol(waiting)
      if isAsStored(waiting), !request.isByHand, !waiting.item.isBare {
        confirm(waiting, as: .unchanged(id: entryID(of: waiting)), in: &batch)
      } else {
        toAsk.append(waiting)
      }
    }

    var failed: [(WaitingItem, Failure)] = []
    for (waiting, result) in zip(toAsk, try await ask(for: toAsk)) {
      switch result {
      case .success(let item): confirm(waiting, as: item, in: &batch)
      case .failure(let error): failed.append((waiting, Failure(error)))
      }
    }
    try await makeDo(without: failed, in: &batch)
    return batch
  }

  /// Adds what holds for all pages.
  func finish(_ batch: inout Batch) throws {
    let made = reader.made
    if made.size > request.maxSize {
      batch = Batch(tooLarge: made.size / made.count * itemCount)
      return
    }
    if let problem = Batch.summary(of: failures, among: itemCount) {
      batch.problem = batch.problem ?? problem
      try batch.checkAnySucceeded()
    }
    if made.count == itemCount { batch.warnings += made.check.warnings }
    batch.state = batch.state.map(notes.state(withFirstLine:))
  }

  private mutating func enrol(_ waiting: WaitingItem) {
    itemCount += 1
    notes[waiting] = earlier?[waiting] ?? DetailNotes.Note(content: .earlierDetails)
    if waiting.item.isBare { notes.isComplete = false }
    if !urls.insert(Checksum(waiting.url.text).value).inserted { notes.hasSharedURLs = true }
  }

  private func entryID(of waiting: WaitingItem) -> String {
    reader.idPrefix + (waiting.id ?? earlier?[waiting]?.id ?? waiting.name)
  }

  private func isAsStored(_ waiting: WaitingItem) -> Bool {
    earlier?[waiting]?.content == .details(ofVersion: waiting.version)
  }

  private func ask(for items: [WaitingItem]) async throws -> [Result<Batch.Item, any Error>] {
    // A reply that several items share may be newer than the entry of one of them.
    let isShared = notes.hasSharedURLs || earlier?.hasSharedURLs == true
    let asks = items.map { (item: $0, id: entryID(of: $0), isKnown: !isShared && isAsStored($0)) }
    let hosts = Set(items.map(\.url.origin)).count
    return try await fetcher.each(asks, hosts: hosts) { [reader, fetcher, request] ask in
      // All are in memory until the last has come.
      guard reader.made.size <= request.maxSize else { return .unconfirmed(id: ask.id) }
      var resource = reader.resource(for: ask.item)
      resource.fetch.isShared = isShared
      return try await reader.silence.asking(ask.item.url.origin) {
        if ask.isKnown, try await fetcher.isUnchanged(resource) { return .unchanged(id: ask.id) }
        return .confirmed(try await fetcher.load(resource))
      }
    }
  }

  private mutating func confirm(_ waiting: WaitingItem, as item: Batch.Item, in batch: inout Batch)
  {
    batch.items[waiting.index] = item
    let id = waiting.id == nil ? item.id.after(prefix: reader.idPrefix) : nil
    notes[waiting] = DetailNotes.Note(content: .details(ofVersion: waiting.version), id: id)
  }

  /// A new item waits for details that may yet come. If they are refused, what the list says has to do.
  private mutating func makeDo(without failed: [(WaitingItem, Failure)], in batch: inout Batch)
    async throws
  {
    guard !failed.isEmpty else { return }
    notes.isComplete = false
    let storedIDs = try await fetcher.storedIDs(among: failed.map { entryID(of: $0.0) })
    for (waiting, failure) in failed {
      failures.append(failure.prefixed(waiting.url.redacted))
      let isStored = storedIDs.contains(entryID(of: waiting))
      let hasDetails = isStored && earlier != nil && earlier?[waiting]?.content != .itemAlone
      notes[waiting]?.content = hasDetails ? .earlierDetails : .itemAlone
      if !hasDetails, failure.kind == .missing, let draft = try reader.draft(ofItemAlone: waiting) {
        batch.items[waiting.index] = .confirmed(draft)
      }
    }
  }
}
