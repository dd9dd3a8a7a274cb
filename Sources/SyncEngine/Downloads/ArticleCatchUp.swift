import FoundationEssentials
import SyncCore
import SyncStore

/// Knows when all lists have to be looked through for articles, though none is refreshed: after a new
/// config, after work that was cut short, and when a page is to be tried again.
@Loop final class ArticleCatchUp {
  /// A look reads every list, so the retries that fall due within this time share one.
  private static let leastInterval = Duration.seconds(30)
  /// On a full disk, each look would download pages for nothing.
  private static let restAfterFailure = Duration.minutes(5)

  private let store: Store
  private let clock: WallClock
  /// Nil while a look is owed.
  private var lastLook: Date?
  /// What the next worker will take for `lastLook`.
  private var storedLook: Date?
  private var restEnd: ContinuousClock.Instant?

  init(store: Store, clock: WallClock) {
    self.store = store
    self.clock = clock
  }

  /// Goes on from where the last worker has left off.
  func load() async throws {
    storedLook = try await store.read { try $0.settings.time(.lastLookAtArticles) }
    lastLook = storedLook
  }

  func isDue() async throws -> Bool {
    if let restEnd, .now < restEnd { return false }
    let now = clock.now
    guard let lastLook, lastLook <= now else { return true }
    guard now.since(lastLook) >= Self.leastInterval else { return false }
    return try await store.read { try $0.articles.hasRetry(after: lastLook, by: now) }
  }

  func noteLook() {
    lastLook = clock.now
  }

  /// For a list's job that has not got through its articles.
  func noteFailure() {
    lastLook = nil
    restEnd = .now + Self.restAfterFailure
  }

  /// If this worker is killed before `markFinished`, the next one begins with a look.
  func markUnfinished() async throws {
    try await save(nil)
  }

  /// For when no list is left that is fetching articles.
  func markFinished() async throws {
    try await save(lastLook)
  }

  private func save(_ look: Date?) async throws {
    guard exchange(&storedLook, with: look) != look else { return }
    try await store.write(makesRoom: true) { try $0.settings.set(.lastLookAtArticles, to: look) }
  }
}
