import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// The requests of one job, or of one `get`: their policy, and their way to the saved responses
/// and pauses. Writes wait for the job's own commit, or until a batch of them is full.
@Loop final class FetchSession {
  /// What a session has to know of the store before its first request.
  struct Start: Sendable {
    let digester: Digester
    let hasPauses: Bool

    init(in tables: Tables, at now: Date) throws {
      digester = try tables.settings.digester
      hasPauses = try tables.pauses.hasAny(at: now)
    }
  }

  let policy: FetchPolicy
  /// Comes before the number of each of this session's fetches.
  let firstFetch = FetchNumber.next()
  let clock: WallClock
  /// Nil where bodies come one at a time, and need no budget.
  var bodies: BodyAccount?
  /// Called before each request, also after a redirect. It throws if the URL is not to be asked.
  var checkPermission: (@Loop (WebURL) async throws -> Void)?
  /// Once it has, it does not give up on a host whose requests are spaced.
  private(set) var hasBegun = false
  /// By origin: when the limits end that this session's own successes have used up.
  var limitResets: [String: Date] = [:]
  private(set) var digester = Digester(salt: "")
  private(set) var activity = Status.Activity()
  /// Most jobs find no pause at all when they begin, and their requests then need not look.
  private(set) var hasStoredPauses = false

  private var store: Store?
  /// If set, a store that fails is reported here and then done without.
  private let onLossOfStore: ((Failure) -> Void)?
  private var unsaved: UnsavedResponses {
    didSet { bodies?.unsavedBytes = unsaved.bytes }
  }
  private var isFlushing = false
  private var placeInLine: Permit?
  private let batchTurns = KeyedSemaphore<Bool>()

  /// `start` spares it a read of its own.
  init(
    _ policy: FetchPolicy, store: Store?, clock: WallClock, start: Start? = nil,
    onLossOfStore: ((Failure) -> Void)? = nil
  ) async throws {
    self.policy = policy
    self.store = store
    self.clock = clock
    self.onLossOfStore = onLossOfStore
    unsaved = UnsavedResponses(source: policy.sourceName)
    let now = clock.now
    var known = start
    if known == nil { known = try await read { try Start(in: $0, at: now) } }
    digester = known?.digester ?? digester
    hasStoredPauses = known?.hasPauses ?? false
  }

  // MARK: The store

  var hasStore: Bool { store != nil }

  /// Nil without a store.
  func read<Value: Sendable>(_ body: Store.Body<Value?>) async throws -> Value? {
    try await usingStore { try await $0.read(body) }
  }

  /// Nil without a store.
  @discardableResult
  func write<Value: Sendable>(adding bytes: Int = 0, _ body: Store.Body<Value>) async throws
    -> Value?
  {
    try await usingStore { try await $0.write(adding: bytes, body) }
  }

  /// Commits what is still unsaved together with whatever `body` writes.
  @discardableResult
  func commit<Value: Sendable>(adding bytes: Int = 0, _ body: Store.Body<Value>) async throws
    -> Value?
  {
    let now = clock.now
    return try await handOverUnsaved { batch in
      try await write(adding: batch.bytes + bytes) { tables in
        try batch.save(in: tables, at: now)
        return try body(tables)
      }
    }
  }

  /// Has `commit` write what is still unsaved. If it refuses its own part, that stays for a later
  /// commit.
  func handOverUnsaved<Value>(
    to commit: (UnsavedResponses) async throws -> Value
  ) async throws -> Value {
    let batch = exchange(&unsaved, with: UnsavedResponses(source: policy.sourceName))
    do {
      return try await commit(batch)
    } catch let failure as Failure where failure.kind != .cache {
      unsaved.add(batch)
      throw failure
    }
  }

  /// Commits what is still unsaved, if there is anything.
  func flush() async throws {
    if !unsaved.isEmpty { try await commit { _ in } }
  }

  // MARK: Responses

  /// The caller that fills a batch writes it. The others go on, until too much has gathered meanwhile.
  func add(_ write: UnsavedResponses.Write) async throws {
    unsaved.add(write)
    guard isBatchFull, !mayGoOn else { return }
    try await batchTurns.withTurn(true, limit: 1) {
      guard isBatchFull else { return }
      isFlushing = true
      defer { isFlushing = false }
      try await flush()
    }
  }

  private var isBatchFull: Bool { unsaved.isFull || isShortOfMemory }
  private var mayGoOn: Bool { isFlushing && !unsaved.isOverfull && !isShortOfMemory }
  private var isShortOfMemory: Bool { bodies?.shouldSave == true }

  /// Drops the responses that are still unsaved. Their requests count all the same.
  func discardResponses() {
    unsaved = UnsavedResponses(source: policy.sourceName, activity: unsaved.activity)
  }

  func count(_ kind: WritableKeyPath<Status.Activity, Int>) {
    activity[keyPath: kind] += 1
    unsaved.activity[keyPath: kind] += 1
  }

  // MARK: Turns

  /// A session begins with its first request. A list's does so at once, since its job has decided
  /// whether to wait; its `place` keeps the next list back until it has taken its turn.
  func begin(holding place: Permit? = nil) {
    hasBegun = true
    if let place { placeInLine = place }
  }

  func noteTurn() {
    hasBegun = true
    placeInLine.take()?.release()
  }

  // MARK: Pauses

  /// Tells apart URLs that differ only in their secrets.
  func variant(of url: WebURL) -> String {
    digester.digest(url.secrets.joined(separator: "\n"))
  }

  func save(_ pause: Pause) async throws {
    hasStoredPauses = true
    let now = clock.now
    try await write { [policy] in
      try $0.pauses.save(pause, source: policy.sourceName, at: now)
    }
  }

  func usingStore<Value>(_ body: (Store) async throws -> Value?) async throws -> Value? {
    guard let store else { return nil }
    do {
      return try await body(store)
    } catch let failure as Failure where failure.kind == .cache {
      guard let onLossOfStore else { throw failure }
      self.store = nil
      onLossOfStore(failure)
      return nil
    }
  }
}
