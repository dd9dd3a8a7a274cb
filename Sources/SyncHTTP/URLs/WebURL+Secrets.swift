import SyncCore

extension WebURL {
  /// The parts of this URL that are redacted. Stored ids and keys depend on this rule, so it never
  /// changes; `credentials` may.
  package var secrets: [String] { secrets(among: query) }

  /// The parts of this URL that a reply must not bring into the cache.
  package var credentials: [String] {
    secrets(among: query.filter { isSecret || !Secrets.isSortKey(name: Self.name(of: $0)) })
  }

  private func secrets(among query: [String]) -> [String] {
    var secrets: [String] = []
    if let login {
      let password = login.cut(at: ":").tail
      secrets += [login, password ?? login]
    }
    if isSecret { secrets.append(path) }
    for parameter in query where isSecret || Self.isNamedLikeSecret(parameter) {
      let (name, value) = parameter.cut(at: "=")
      secrets.append(value ?? name)
    }
    return secrets
  }

  /// The URL for messages and for the database.
  package var redacted: String { secrets.isEmpty ? text : redactedText(query: query) }

  /// The redacted URL without its fragment and with its parameters sorted: what a response is saved
  /// under, together with a digest of `secrets`. Repeated parameters keep their order, which may
  /// matter to the server.
  package var cacheKey: String {
    // Each request asks several times, and most URLs are their own key.
    if isBare, !isSecret { return text }
    let sortedQuery = query.sorted { Self.name(of: $0) < Self.name(of: $1) }
    return redactedText(query: sortedQuery)
  }

  /// The base for links in content, which are stored: they must not inherit a secret.
  package var withoutSecrets: WebURL {
    let publicPath = isSecret ? "/" : path
    let publicQuery = isSecret ? [] : query.filter { !Self.isNamedLikeSecret($0) }
    let text = text(login: nil, path: publicPath, query: publicQuery)
    return WebURL(normalized: text, isSecret: false)
  }

  /// With the login of `other`, if this URL has none of its own and is of the same origin.
  package func loggedIn(like other: WebURL) -> WebURL {
    guard login == nil, other.login != nil, origin == other.origin else { return self }
    let text = text(login: other.login, path: path, query: query)
    return WebURL(normalized: text, isSecret: isSecret)
  }

  private func redactedText(query: [String]) -> String {
    if isSecret { return "\(origin)/\(Secrets.placeholder)" }
    let redactedLogin = login.map(Self.redact(login:))
    let redactedQuery = query.map(Self.redact(parameter:))
    return text(login: redactedLogin, path: path, query: redactedQuery)
  }

  private static func redact(login: String) -> String {
    let (name, password) = login.cut(at: ":")
    // A user name with no password is usually a token.
    guard password?.nonEmpty != nil else { return Secrets.placeholder }
    return "\(name):\(Secrets.placeholder)"
  }

  private static func redact(parameter: String) -> String {
    let (name, value) = parameter.cut(at: "=")
    guard value != nil, Secrets.isSecret(name: name) else { return parameter }
    return "\(name)=\(Secrets.placeholder)"
  }

  private static func isNamedLikeSecret(_ parameter: String) -> Bool {
    Secrets.isSecret(name: name(of: parameter))
  }

  private static func name(of parameter: String) -> String { parameter.cut(at: "=").head }
}
