import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources

/// Hands out access tokens. One serves all jobs, processes and later runs, and only one of those
/// asks for the next.
@Loop final class TokenKeeper {
  /// Sends a request that needs no token.
  typealias Send = @Loop (Request, Fetch) async throws -> HTTPClient.Exchange

  private struct State {
    var token: AccessToken?
    var refusal: (failure: Failure, at: Date)?
    /// When a new token has last been answered 401 like the one before it.
    var uselesslyReplacedAt: Date?
  }

  /// The lists that are due together share one refusal.
  private static let lifeOfRefusal = Duration.seconds(5)
  private static let restAfterUselessToken = Duration.minutes(1)
  private static let timeBetweenTriesOfLock = Duration.milliseconds(20)

  private let clock: WallClock
  /// By the paths of the files.
  private let turns = KeyedSemaphore<String>()
  private var unsaved: [String: TokenFile.Content] = [:]
  /// By the names of the logins.
  private var states: [String: State] = [:]

  init(clock: WallClock) {
    self.clock = clock
  }

  /// One that is not `refused`, unless the server hands that out again.
  func token(
    for login: Login, inPlaceOf refused: AccessToken?, timeout: Duration, send: @escaping Send
  ) async throws -> AccessToken {
    if let token = usable(states[login.name]?.token, besides: refused) { return token }
    return try await turns.withTurn(login.file.path, limit: 1) {
      let state = states[login.name]
      if let token = usable(state?.token, besides: refused) { return token }
      if let refusal = state?.refusal, isWithin(Self.lifeOfRefusal, of: refusal.at) {
        throw refusal.failure
      }
      do {
        let lock = try await lock(login.file, timeout: timeout)
        defer { lock.release() }
        // A reply may hold the only refresh token that still works, so this is never cancelled.
        let reading = Loop.start { [self] in
          await Result { try await read(login, besides: refused, timeout: timeout, send: send) }
        }
        let token = try await reading.value.get()
        states[login.name, default: State()].token = token
        return token
      } catch let cause as Failure {
        // A folder that cannot be written is no fault of the cache's.
        let failure = Failure(cause.kind == .cache ? .refused : cause.kind, "oauth2: \(cause)")
        states[login.name, default: State()].refusal = (failure, clock.now)
        throw failure
      }
    }
  }

  /// Waits for a renewal that is under way, since that may have revoked it already.
  func hasReplaced(_ token: AccessToken?, of login: Login) async throws -> Bool {
    try await turns.withTurn(login.file.path, limit: 1) {
      usable(states[login.name]?.token, besides: token) != nil
    }
  }

  /// Whether a 401 is worth another token.
  func mayReplaceToken(of login: Login) -> Bool {
    guard let time = states[login.name]?.uselesslyReplacedAt else { return true }
    return !isWithin(Self.restAfterUselessToken, of: time)
  }

  func noteThatNewTokenWasRefused(of login: Login) {
    states[login.name, default: State()].uselesslyReplacedAt = clock.now
  }

  private func usable(_ token: AccessToken?, besides refused: AccessToken?) -> AccessToken? {
    token?.isUsable(at: clock.now) == true && token?.text != refused?.text ? token : nil
  }

  private func isWithin(_ duration: Duration, of time: Date) -> Bool {
    (Duration.zero..<duration).contains(clock.now.since(time))
  }

  /// Its holder needs no longer than its own request takes.
  private func lock(_ file: TokenFile, timeout: Duration) async throws -> FileLock {
    let lock = try file.makeLock()
    let deadline = ContinuousClock.now + timeout * 2
    while try !lock.acquire() {
      guard ContinuousClock.now < deadline else {
        throw Failure(.unavailable, "another process is still holding \(lock.path)")
      }
      try await Alarm.sleep(for: Self.timeBetweenTriesOfLock)
    }
    return lock
  }

  /// Another process may have renewed it already.
  private func read(_ login: Login, besides refused: AccessToken?, timeout: Duration, send: Send)
    async throws -> AccessToken
  {
    if let content = unsaved[login.file.path] {
      try await save(content, as: login.file.makeDraft(), of: login.file)
    }
    let stored = try login.file.read()
    if let token = usable(stored.accessTokens[login.name], besides: refused) { return token }
    func renew() async throws -> AccessToken {
      try await self.renew(login, from: stored, timeout: timeout, send: send)
    }
    return try await login.grant.refreshToken == nil ? renew() : Stopping.delayed(during: renew)
  }

  private func renew(_ login: Login, from stored: TokenFile.Content, timeout: Duration, send: Send)
    async throws -> AccessToken
  {
    let draft = try login.file.makeDraft()
    let spent = stored.refreshToken ?? login.grant.refreshToken
    var fetch = Fetch(login.grant.tokenURL)
    fetch.explain = { login.failure(of: $0, refreshToken: spent) }
    let askedAt = clock.now
    let exchange = try await send(login.request(refreshToken: spent, timeout: timeout), fetch)
    if let failure = exchange.failure { throw failure }

    let reply = (try? JSON(parsingReply: exchange.response.body)) ?? .null
    let token = AccessToken(in: reply, askedAt: askedAt)
    var content = stored
    content.accessTokens = stored.accessTokens.filter { $0.value.isUsable(at: askedAt) }
    content.accessTokens[login.name] = token
    // It counts even if the rest of the reply is of no use.
    if spent != nil, let next = reply["refresh_token"].string?.nonEmpty {
      content.refreshToken = next
    }
    try await save(content, as: draft, of: login.file)
    guard let token else { throw login.failure(of: exchange.response, refreshToken: spent) }
    return token
  }

  /// What cannot be written stays in memory, for the next attempt.
  private func save(_ content: TokenFile.Content, as draft: File, of file: TokenFile) async throws {
    unsaved[file.path] = content
    try file.write(content, to: draft)
    unsaved[file.path] = nil
    let saved = Promise<Void>()
    detachThread { saved.resolve(Result { try file.putDraftInPlace() }) }
    try await saved.value()
  }
}
