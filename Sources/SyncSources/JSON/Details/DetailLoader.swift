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
  private let earlier: DetailNotes
  private var notes: DetailNotes
  private var failures: [Failure] = []
  private var itemCount = 0
  private var confirmedCount = 0
  /// How many have been made anew, and not found as they are stored.
  private var madeCount = 0

  /// `notes` is the text that the last load has left.
  init(reader: DetailReader, request: ListRequest, notes: String?, fetcher: any Fetcher) {
    self.reader = reader
    self.request = request
    self.fetcher = fetcher
    earlier = DetailNotes(text: request.isLoaded || request.cursor != nil ? notes : nil)
    self.notes = request.cursor == nil ? DetailNotes() : earlier
  }

  /// An item that the list repeats stays unconfirmed, and so gives way to its first occurrence.
  mutating func complete(_ page: JSONMapping.Page) async throws -> Batch {
    var batch = page.batch
    var toAsk: [WaitingItem] = []
    for waiting in page.waiting {
      let known = earlier[waiting]
      batch.items[waiting.index] = .unconfirmed(id: entryID(of: waiting))
      guard notes[waiting] == nil else { continue }
      itemCount += 1
      if waiting.item.isBare { notes.isComplete = false }
      notes[waiting] = known ?? DetailNotes.Note(content: .earlierDetails)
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

  /// Adds what holds for all pages. Returns the notes for the next load.
  func finish(_ batch: inout Batch) throws -> String {
    if reader.size > request.maxSize {
      batch = Batch(tooLarge: reader.size / max(madeCount, 1) * itemCount)
      return ""
    }
    let problem = Batch.summary(of: failures, among: itemCount)
    if let problem, confirmedCount == 0 { throw problem }
    batch.problem = batch.problem ?? problem
    if madeCount == itemCount { batch.warnings += reader.warnings }
    return notes.text
  }

  private func entryID(of waiting: WaitingItem) -> String {
    reader.idPrefix + (waiting.id ?? earlier[waiting]?.id ?? waiting.name)
  }

  private func isAsStored(_ waiting: WaitingItem) -> Bool {
    earlier[waiting]?.content == .details(ofVersion: waiting.version)
  }

  private func ask(for items: [WaitingItem]) async throws -> [Result<Batch.Item, any Error>] {
    let counts = Dictionary(items.map { ($0.url.text, 1) }, uniquingKeysWith: +)
    let hosts = Set(items.map(\.url.origin)).count
    let asks = items.map { (item: $0, storedID: isAsStored($0) ? entryID(of: $0) : nil) }
    return try await fetcher.each(asks, hosts: hosts) { [reader, fetcher, request] ask in
      // All are in memory until the last has come.
      guard reader.size <= request.maxSize else { return .unconfirmed(id: "") }
      var resource = reader.resource(for: ask.item)
      resource.fetch.isShared = counts[ask.item.url.text] != 1
      // A reply that several items share may be newer than this one's entry.
      if let id = ask.storedID, !resource.fetch.isShared, try await fetcher.isUnchanged(resource) {
        return .unchanged(id: id)
      }
      return .confirmed(try await fetcher.load(resource))
    }
  }

  private mutating func confirm(_ waiting: WaitingItem, as item: Batch.Item, in batch: inout Batch)
  {
    batch.items[waiting.index] = item
    confirmedCount += 1
    if item.draft != nil { madeCount += 1 }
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
      var isAlone = earlier[waiting]?.content == .itemAlone
      let lacksDetails = isAlone || !storedIDs.contains(entryID(of: waiting))
      let mayPass = failure.isTransient || failure.isPause
      if lacksDetails, !mayPass, let draft = try reader.draft(ofItemAlone: waiting) {
        batch.items[waiting.index] = .confirmed(draft)
        isAlone = true
      }
      notes[waiting] = DetailNotes.Note(
        content: isAlone ? .itemAlone : .earlierDetails, id: earlier[waiting]?.id)
    }
  }
}
