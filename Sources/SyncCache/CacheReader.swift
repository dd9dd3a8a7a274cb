import FoundationEssentials
import SyncCore
import SyncSQLite
import Synchronization

/// Reads the cache that syncworker keeps. It never writes the database, and never touches the
/// network.
///
/// ```swift
/// let cache = try CacheReader()
/// for entry in try cache.list("hn/top")?.entries ?? [] { print(entry.title ?? "") }
/// ```
///
/// A reader is safe to use from any thread, and meant to be kept. Each result is a value from a
/// single commit. Methods throw `CacheError`, and the async ones also `CancellationError`.
public final class CacheReader: Sendable {
  /// The cache file's absolute path.
  public let path: String

  let clock: WallClock
  let edits = Mutex(Edits())
  let signal: ChangeSignal
  private let counter: ReadCounter
  private let tiers: Mutex<Tiers>

  /// Opens the cache at `path`. The default is `$SYNCWORKER_DATABASE`, or else the user's own
  /// cache, or else the system service's.
  ///
  /// The file may be missing or damaged as yet, since an app may start before the worker. This
  /// throws only if the file is someone else's database, or may not be read.
  public convenience init(path: String? = nil, memory: MemoryLimits = MemoryLimits()) throws {
    let environment = Environment.process
    let path = path.map { environment.resolve($0) } ?? CacheLayout.readerPath(in: environment)
    try self.init(path: path, memory: memory, clock: .system)
  }

  package init(path: String, memory: MemoryLimits = MemoryLimits(), clock: WallClock) throws {
    self.path = path
    self.clock = clock
    signal = ChangeSignal(path: path)
    counter = ReadCounter(path: path)
    tiers = Mutex(Tiers(path: path, limits: memory))
    try unlessDamaged { try query(inAnyFormat: true) { _ in true } }
  }

  /// Every configured list, also those that are expired or were never loaded.
  public func lists() throws -> [ListSummary] {
    try listsIfCacheExists() ?? []
  }

  /// A whole list, or with `page`, which counts from 1, one page of it. A page past the end has no
  /// entries.
  ///
  /// Returns nil if the list is unknown, was never loaded or has expired; `lists()` tells which.
  public func list(_ name: String, page: Int? = nil) throws -> Page? {
    try list(name, page: page, limit: nil)
  }

  /// One entry, with its comments and its article if they are stored. Returns nil if it is unknown
  /// or has expired.
  public func entry(source: String, id: String) throws -> EntryDetail? {
    let key = EntryKey(source: source, id: id)
    let found = try uncountedEntry(key)
    if found == nil {
      counter.countMiss()
    } else {
      counter.countHit(onEntry: key)
    }
    return found
  }

  /// The entries whose title, author or text hold all of the words, best first; after them those
  /// whose article does, and then those with a comment that does. Case and accents do not matter,
  /// and nothing in `words` is query syntax.
  public func search(_ words: String, limit: Int = 50) throws -> [Entry] {
    var found = try query { try $0.search(words, limit: limit, at: clock.now) } ?? []
    try applyEdits(to: &found)
    return found
  }

  /// The latest saved response for a URL, as an entry of a `urls` source gives it; from any source
  /// unless one is named. A redirect that `syncworker get` has saved counts only if there is
  /// nothing else.
  public func response(for url: String, source: String? = nil) throws -> SavedResponse? {
    try query { try $0.savedResponse(url: url, source: source, isImage: false, at: clock.now) }
  }

  /// The saved image for an entry's `imageURL`, or for a picture in an article.
  public func image(at url: String) throws -> SavedResponse? {
    try query { try $0.savedResponse(url: url, source: nil, isImage: true, at: clock.now) }
  }

  /// Sizes, counts and the state of every list. Returns nil if there is no cache yet.
  public func status() throws -> Status? {
    var status = try query { try $0.status(bytes: layout.bytes, at: clock.now) }
    status?.worker = workerState
    return status
  }

  /// What this reader holds in memory.
  public var memoryUsage: MemoryUsage { tiers.withLock { $0.memory.usage } }

  /// Empties this reader's memory. The file is not affected.
  public func emptyMemory() {
    tiers.withLock { $0.memory.removeAll() }
  }

  /// Reports the latest hits and misses to the worker now. That happens by itself ten seconds
  /// after a read and when the reader is released, so only a short program with a global reader
  /// needs to call this.
  public func reportReads() {
    counter.flush()
  }

  var layout: CacheLayout { CacheLayout(database: path) }

  /// Closes the file now, whoever still holds this reader. A process must do so before it opens
  /// the cache for writing: its connections share one mapping of the `-shm` file, which is
  /// read-only if a reader has made it.
  package func close() {
    tiers.withLock { $0.file.close() }
  }

  /// With a `limit`, no more entries than that are read.
  package func list(_ name: String, page: Int?, limit: Int?) throws -> Page? {
    let found = try uncountedList(name, page: page, limit: limit)
    if found == nil {
      counter.countMiss()
    } else {
      countHit(onList: name)
    }
    return found
  }

  package func countHit(onList name: String) {
    counter.countHit(onList: name)
  }

  package func uncountedList(_ name: String, page number: Int?, limit: Int? = nil) throws -> Page? {
    if let number, number < 1 { return nil }
    let now = clock.now
    let stored = try withTiers { tiers in
      guard let limit else { return try tiers.page(of: name, number: number, at: now) }
      return try tiers.start(ofPageOf: name, number: number, limit: limit, at: now)
    }
    guard var page = stored else { return nil }
    page.list.updateFreshness(at: now)
    page.age = Self.age(of: page.list.refreshedAt ?? now, at: now)
    page.editIDs = try applyEdits(to: &page.entries)
    return page
  }

  func uncountedEntry(_ key: EntryKey) throws -> EntryDetail? {
    guard var detail = try storedEntry(key) else { return nil }
    var entries = [detail.entry]
    try applyEdits(to: &entries)
    detail.entry = entries.first ?? detail.entry
    return detail
  }

  /// Without this reader's edits.
  package func storedEntry(_ key: EntryKey) throws -> EntryDetail? {
    let now = clock.now
    guard var detail = try withTiers({ try $0.entry(key, at: now) }) else { return nil }
    detail.age = Self.age(of: detail.entry.refreshedAt, at: now)
    detail.isStale = now >= detail.staleAt || detail.isThreadBehind
    return detail
  }

  /// Nil if there is no cache yet.
  @discardableResult
  func query<Value: Sendable>(
    inAnyFormat: Bool = false, _ body: (Connection) throws -> Value?
  ) throws -> Value? {
    try withTiers { try $0.file.read(inAnyFormat: inAnyFormat, body) }
  }

  func withTiers<Value: Sendable>(_ body: (inout Tiers) throws -> Value) throws -> Value {
    do {
      return try tiers.withLock { try body(&$0) }
    } catch let error as CacheError where error.code == .damaged {
      // The worker may never touch the damaged part itself, so it is told. If that fails, its
      // daily check finds the damage, and the caller needs this error more than that one.
      try? submit(WorkerRequest(.verify))
      throw error
    }
  }

  private static func age(of date: Date, at now: Date) -> Duration {
    .seconds(max(0, now.unixSeconds - date.unixSeconds))
  }
}
