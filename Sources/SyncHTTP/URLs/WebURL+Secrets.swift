import SyncCore

extension WebURL {
  /// Parameters that are a credential on one site. Elsewhere, `feed` names a format and `appid` a game.
  private static let domainsOfLocalSecrets = ["feed": "reddit.com", "appid": "openweathermap.org"]

  /// The parts of this URL that are redacted.
  package var secrets: [String] { secrets(where: isSecretParameter) }

  /// The parts of this URL that a reply must not bring into the cache.
  package var credentials: [String] {
    secrets(where: isCredential)
  }

  /// What may be a token although nothing says so. These are not shown, but are no credentials.
  package var randomParts: [String] { isConfigured ? RandomParts.all(inURL: text) : [] }

  /// The URL for messages and for the database.
  package var redacted: String { hidingRandomParts(redacted(where: isSecretParameter)) }

  /// What ids and list names are made of: the URL as the first release redacted it. That rule never
  /// changes, so this may hold what counts as a secret today.
  package var stableName: String { redacted(where: Secrets.isSecret(name:)) }

  /// The redacted URL without its fragment and with its parameters sorted: what a response is saved
  /// under, together with a digest of `secrets`. Repeated parameters keep their order, which may
  /// matter to the server.
  package var cacheKey: String {
    // Each request asks several times, and most URLs are their own key.
    if isBare, !isSecret { return hidingRandomParts(text) }
    let sortedQuery = query.sorted { Self.name(of: $0) < Self.name(of: $1) }
    return hidingRandomParts(redactedText(query: sortedQuery, where: isSecretParameter))
  }

  /// The base for links in content, which are stored: they must not inherit a secret.
  package var withoutSecrets: WebURL {
    let publicPath = isSecret ? "/" : path
    let publicQuery = isSecret ? [] : query.filter { !isSecretParameter(Self.name(of: $0)) }
    let text = text(login: nil, path: publicPath, query: publicQuery)
    return WebURL(normalized: hidingRandomParts(text))
  }

  /// Secret as a whole, if it shows one of some secrets where no name gives that away. For a URL
  /// that a server has had a hand in.
  package func hiding(_ secrets: [String]) -> WebURL {
    let shown = withoutSecrets
    let pathAndQuery = shown.path + "?" + shown.query.joined(separator: "&")
    var url = self
    if Secrets.occur(secrets, in: Array(pathAndQuery.utf8)) { url.isSecret = true }
    return url
  }

  /// A link that was resolved against `other.withoutSecrets`, as it has to be asked.
  package func revealingRandomParts(of other: WebURL) -> WebURL {
    guard origin == other.origin else { return self }
    let revealed = other.randomParts.reduce(text) {
      $0.replacing(RandomParts.label(of: $1), with: $1)
    }
    guard revealed != text else { return self }
    var url = replaced(by: revealed)
    url.isConfigured = true
    return url
  }

  /// With those keys in the query of `other` that this URL lacks, if it is of the same origin.
  package func withKeys(of other: WebURL) -> WebURL {
    guard origin == other.origin else { return self }
    let ownNames = Set(query.map(Self.name(of:)))
    let keys = other.query.filter { parameter in
      let name = Self.name(of: parameter)
      return other.isCredential(name) && !ownNames.contains(name)
    }
    return keys.isEmpty ? self : replaced(by: text(login: login, path: path, query: query + keys))
  }

  /// Without the parameters whose values have been blanked.
  package var withoutBlankedParameters: WebURL {
    let kept = query.filter { $0.cut(at: "=").tail != Secrets.placeholder }
    return kept == query ? self : replaced(by: text(login: login, path: path, query: kept))
  }

  /// With the login of `other`, if this URL has none of its own and is of the same origin.
  package func loggedIn(like other: WebURL) -> WebURL {
    guard login == nil, other.login != nil, origin == other.origin else { return self }
    let text = text(login: other.login, path: path, query: query)
    return replaced(by: text)
  }

  private func hidingRandomParts(_ text: String) -> String {
    isConfigured ? RandomParts.hiding(inURL: text) : text
  }

  private func isCredential(_ name: String) -> Bool {
    isSecretParameter(name) && !Secrets.isSortKey(name: name)
  }

  private func isSecretParameter(_ name: String) -> Bool {
    Secrets.isSecret(name: name) || Self.domainsOfLocalSecrets[name].map(isWithin) == true
  }

  private func secrets(where isSecretName: (String) -> Bool) -> [String] {
    var secrets: [String] = []
    if let login {
      let password = login.cut(at: ":").tail
      secrets += [login, password ?? login]
    }
    if isSecret { secrets.append(path) }
    for parameter in query {
      let (name, value) = parameter.cut(at: "=")
      if isSecret || isSecretName(name) { secrets.append(value ?? name) }
    }
    return secrets
  }

  private func redacted(where isSecretName: (String) -> Bool) -> String {
    secrets(where: isSecretName).isEmpty ? text : redactedText(query: query, where: isSecretName)
  }

  private func redactedText(query: [String], where isSecretName: (String) -> Bool) -> String {
    if isSecret { return text(login: nil, path: "/" + Secrets.placeholder, query: []) }
    let redactedQuery = query.map { parameter in
      let (name, value) = parameter.cut(at: "=")
      return value != nil && isSecretName(name) ? "\(name)=\(Secrets.placeholder)" : parameter
    }
    return text(login: login.map(Self.redact(login:)), path: path, query: redactedQuery)
  }

  private static func redact(login: String) -> String {
    let (name, password) = login.cut(at: ":")
    // A user name with no password is usually a token.
    guard password?.nonEmpty != nil else { return Secrets.placeholder }
    return "\(name):\(Secrets.placeholder)"
  }

  private static func name(of parameter: String) -> String { parameter.cut(at: "=").head }
}
