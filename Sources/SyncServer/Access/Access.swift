import SyncCore

/// Who is let in.
package enum Access: Sendable {
  case token(Token)
  /// Anyone who can connect, but no other site by way of a visitor's browser. Such a site could
  /// point its own name at this server, so a name must be one of these or `localhost`.
  case open(hosts: [String])

  var token: Token? {
    if case .token(let token) = self { token } else { nil }
  }

  func admit(_ request: Request) throws {
    switch self {
    case .token(let token): try Self.require(token, in: request)
    case .open(let hosts): try Self.requireHost(among: hosts, in: request)
    }
  }

  /// A request that names no origin does not come from a browser.
  ///
  /// Under `Referrer-Policy: no-referrer` a form gives its origin as `null`, and over plain HTTP
  /// only loopback gets `Sec-Fetch-Site`. So for the page's own forms the token has to be proof
  /// enough. Where there is none, the page lets its forms name their origin.
  func requireSameOrigin(_ request: Request, isForm: Bool) throws {
    let isSameOrigin =
      switch (request.headers[.fetchSite], request.headers[.origin]) {
      case ("same-origin", _), (nil, nil): true
      case (nil, "null"): isForm && token != nil
      case (nil, let origin?): Self.authority(of: origin) == request.headers[.host]?.asciiLowercased
      default: false
      }
    guard isSameOrigin else { throw Refusal(.forbidden, "a POST from another origin is refused") }
  }

  private static func require(_ token: Token, in request: Request) throws {
    let bearer = request.headers[.authorization].flatMap(bearerToken(in:))
    let guesses = [bearer, request.parameter("token")].compactMap { $0 }
    if guesses.contains(where: token.matches) { return }
    let message =
      guesses.isEmpty
      ? "this needs the token: open the address that the server printed, add `?token=TOKEN`, "
        + "or send `Authorization: Bearer TOKEN`"
      : "the token is wrong; without `--token-file`, the server prints a new one at each start"
    throw Refusal(.unauthorized, message, headers: ["WWW-Authenticate": "Bearer"])
  }

  private static func bearerToken(in authorization: String) -> String? {
    let (scheme, credentials) = authorization.cut(at: " ")
    return scheme.equalsIgnoringCase("Bearer") ? credentials?.trimmed : nil
  }

  private static func requireHost(among hosts: [String], in request: Request) throws {
    let authority = Authority(request.headers[.host] ?? "")
    let names = ["localhost"] + hosts.map { Authority($0).host }
    guard authority.isIPAddress || names.contains(authority.host) else {
      let message = "the host \(authority.host.quoted) is not known here; allow it with `--host`"
      throw Refusal(.forbidden, message)
    }
  }

  private static func authority(of origin: String) -> String {
    let origin = origin.asciiLowercased
    return origin.after(prefix: "http://") ?? origin.after(prefix: "https://") ?? origin
  }
}
