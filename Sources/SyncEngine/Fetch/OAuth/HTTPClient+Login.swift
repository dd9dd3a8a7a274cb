import SyncCore
import SyncHTTP
import SyncSources

extension HTTPClient {
  /// Enough for a token that other requests replace twice. It bounds the loop, whatever they do.
  private static let mostAttempts = 4

  /// Sends a request with an access token, and again with a newer one if that is refused. Only its
  /// first 401 may cost a token, but other requests may replace the token while this one waits.
  func send(_ call: Call, as login: Login) async throws -> Exchange {
    var call = call
    var attempts = 0
    while true {
      call.token = try await token(for: login, inPlaceOf: call.token, in: call.session)
      let exchange = try await sendInTurn(call)
      attempts += 1
      guard exchange.response.status == HTTPStatus.unauthorized, attempts < Self.mostAttempts
      else { return exchange }
      if try await tokens.hasReplaced(call.token, of: login) { continue }
      if attempts > 1 { tokens.noteThatNewTokenWasRefused(of: login) }
      guard tokens.mayReplaceToken(of: login) else { return exchange }
    }
  }

  private func token(for login: Login, inPlaceOf refused: AccessToken?, in session: FetchSession)
    async throws -> AccessToken
  {
    let policy = session.policy
    return try await tokens.token(for: login, inPlaceOf: refused, timeout: policy.timeout) {
      [self] request, fetch in
      // Without the store, whose trouble must not stand between a reply and the tokens' file.
      let ownSession = try await FetchSession(policy, store: nil, clock: gate.clock)
      ownSession.begin()
      var request = request
      request.headers["User-Agent"] = policy.headers["User-Agent"]
      return try await sendInTurn(Call(request: request, fetch: fetch, session: ownSession))
    }
  }
}
