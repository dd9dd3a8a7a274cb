import SyncCore
import SyncFakeOrigin
import Synchronization

/// An OAuth 2 server at `/token`, whose refresh tokens work once, and the API at `/a…` that it guards.
package final class Authority: Sendable {
  package struct State: Sendable {
    package var issued = 0
    package var accessToken: String?
    package var refreshToken: String? = "made-up-refresh-0"
  }

  package let state = Mutex(State())
  private let sandbox: Sandbox

  package init(in sandbox: Sandbox) {
    self.sandbox = sandbox
    sandbox.origin.route("/token") { [weak self] in self?.issue(for: $0) ?? .hangUp }
    sandbox.origin.route("/a*") { [weak self] request in
      guard let state = self?.state.current,
        request.headers["authorization"] == "Bearer \(state.accessToken ?? "none")"
      else { return Reply("not \(request.headers["authorization"] ?? "")", status: 401) }
      return Reply(#"[{"id": \#(state.issued)}]"#).conditional(on: request)
    }
  }

  package var issued: Int { state.current.issued }

  package func revokeAccess() { state.withLock { $0.accessToken = nil } }

  /// A source of that API. `grant` is added to its `oauth2`.
  package func source(_ grant: JSON = [:], keys: JSON = [:]) -> JSON {
    let base: JSON = [
      "token_url": sandbox.origin.url + "/token", "client_id": "app",
      "client_secret": "made-up secret",
    ]
    return sandbox.source("json", "/a", ["oauth2": base.merging(grant)]).merging(keys)
  }

  /// The same, with the first refresh token.
  package var userSource: JSON { source(["refresh_token": "made-up-refresh-0"]) }

  package func issue(for request: Request) -> Reply {
    let form = request.body.parts("&")
    let isRefresh = form.contains("grant_type=refresh_token")
    return state.withLock { state in
      guard !isRefresh || form.contains("refresh_token=\(state.refreshToken ?? "none")") else {
        let error: JSON = ["error": "invalid_grant", "error_description": request.body]
        return Reply(error.text, status: 400)
      }
      state.issued += 1
      state.accessToken = "made-up-access-\(state.issued)"
      if isRefresh { state.refreshToken = "made-up-refresh-\(state.issued)" }
      let reply: JSON = [
        "access_token": state.accessToken, "expires_in": "3600",
        "refresh_token": isRefresh ? state.refreshToken : nil,
      ]
      return Reply(reply.text)
    }
  }
}
