import SyncCore

/// Recognises secrets by their names, and removes their values from text.
package enum Secrets {
  package static let placeholder = "REDACTED"
  private static let endings = [
    "key", "token", "secret", "signature", "sig", "password", "passwd", "pwd", "auth",
    "authorization", "cookie",
    "credential", "credentials", "session", "sessionid", "jwt", "apikey", "hmac",
  ]

  /// Whether a parameter or a header is named like a credential. `pageToken` and `keyword` are not.
  package static func isSecret(name: String) -> Bool {
    let name = name.lowercased()
    guard !name.hasPrefix("page"), !name.hasPrefix("next") else { return false }
    let words = name.utf8.split { !$0.isLetter }.map { String(utf8: $0) }
    return words.contains { word in endings.contains { word.hasSuffix($0) } }
  }

  /// Whether a header only says what form the answer is to take, and so may go to any origin.
  package static func isHarmless(header name: String) -> Bool {
    let name = name.lowercased()
    return name.hasPrefix("accept")
      || ["user-agent", "cache-control", "pragma", "range", "x-firebase-etag"].contains(name)
  }

  /// Whether a header may tell the server who is asking, although it is not named like a credential.
  package static func mayIdentify(header name: String) -> Bool {
    let words = name.lowercased().parts("-")
    let telling = [
      "x", "id", "user", "client", "account", "tenant", "pass", "code", "cert", "login", "from",
    ]
    return isSecret(name: name)
      || (!isHarmless(header: name) && words.contains(where: telling.contains))
  }

  /// Replaces secrets by their numbers, so that `unmask` can put them back.
  package static func mask(_ text: String, of secrets: [String]) -> String {
    forms(of: secrets).enumerated().reduce(text) {
      $0.replacing($1.element, with: "\n\($1.offset)\n")
    }
  }

  package static func unmask(_ text: String, of secrets: [String]) -> String {
    forms(of: secrets).enumerated().reduce(text) {
      $0.replacing("\n\($1.offset)\n", with: $1.element)
    }
  }

  /// Servers echo what they were sent, in errors and in headers.
  package static func scrub(_ text: String, of secrets: [String]) -> String {
    let bytes = Array(text.utf8)
    return forms(of: secrets).filter { occurs($0, in: bytes) }.reduce(text) {
      $0.replacing($1, with: placeholder)
    }
  }

  package static func occur(_ secrets: [String], in bytes: [UInt8]) -> Bool {
    forms(of: secrets).contains { occurs($0, in: bytes) }
  }

  /// A secret also counts decoded or encoded, and without a scheme such as `Bearer`. Very short ones would match by chance.
  private static func forms(of secrets: [String]) -> [String] {
    secrets.flatMap { [$0] + $0.words.dropFirst() }.flatMap {
      [$0, WebURL.unescape($0), WebURL.escape($0)]
    }.unique()
      .filter { $0.utf8.count >= 6 }
  }

  private static func occurs(_ text: String, in bytes: [UInt8]) -> Bool {
    bytes[...].offset(of: text) != nil
  }
}

extension WebURL {
  /// The parts of this URL that must be neither shown nor stored.
  package var secrets: [String] {
    guard !isPlain else { return [] }
    let values = query.map { $0.cut(at: "=") }.filter {
      isSecret || Secrets.isSecret(name: $0.head)
    }
    let login = userInfo.map { [$0, $0.cut(at: ":").tail ?? $0] } ?? []
    return login + (isSecret ? [path] : []) + values.map { $0.tail ?? $0.head }
  }

  /// The URL for messages and for the database.
  package var redacted: String { secrets.isEmpty ? text : redacted(sorted: false) }

  /// The redacted URL without its fragment and with its parameters sorted: what a response is saved under, together
  /// with a digest of `secrets`. Repeated parameters keep their order, which may matter to the server.
  package var cacheKey: String {
    isPlain ? text : redacted(sorted: true)
  }

  /// The base for links in content, which are stored: they must not inherit a secret.
  package var withoutSecrets: WebURL {
    let plain = query.filter { !isSecret && !Secrets.isSecret(name: $0.cut(at: "=").head) }
    var url = with(userInfo: nil, path: isSecret ? "/" : path, query: plain)
    url.isSecret = false
    return url
  }

  /// With the login of `home`, if this URL has none of its own and is of the same origin.
  package func loggedIn(like home: WebURL) -> WebURL {
    guard let login = home.userInfo, userInfo == nil, origin == home.origin else { return self }
    return with(userInfo: login, path: path, query: query)
  }

  private func redacted(sorted: Bool) -> String {
    guard !isSecret else { return "\(origin)/\(Secrets.placeholder)" }
    var parameters = query.map { $0.cut(at: "=") }
    if sorted { parameters.sort { $0.head < $1.head } }
    let shown = parameters.map { name, value in
      value.map { "\(name)=\(Secrets.isSecret(name: name) ? Secrets.placeholder : $0)" } ?? name
    }
    // A user name with no password is usually a token.
    let login = userInfo.map { $0.cut(at: ":") }.map {
      ($0.tail?.nonEmpty == nil ? "" : $0.head + ":") + Secrets.placeholder
    }
    return with(userInfo: login, path: path, query: shown).text
  }
}
