import SyncCore
import SyncHTTP
import SyncSources

extension HTTPClient {
  /// Sends a request with an access token, and once more with a new one if that is refused.
  func send(_ call: Call, as login: Login) async throws -> Exchange {
    var call = call
    call.token = try await token(for: login, inPlaceOf: nil, in: call.session)
    let first = try await sendInTurn(call)
    guard first.response.status == HTTPStatus.unauthorized, tokens.mayReplaceToken(of: login) else {
      return first
    }
    call.token = try await token(for: login, inPlaceOf: call.token, in: call.session)
    let second = try await sendInTurn(call)
    if second.response.status == HTTPStatus.unauthorized {
      tokens.noteThatNewTokenWasRefused(of: login)
    }
    return second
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
