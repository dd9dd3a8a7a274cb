import SyncCore
import SyncHTTP

extension ConfigValue {
  private enum Lookup {
    case found(String)
    case missing(reason: String)
  }

  /// A string, `{"env": "NAME"}` or `{"file": "path"}`. If what it names is missing, the context
  /// notes that.
  ///
  /// It is a credential, unless it is written out and `isHarmless`.
  package func secret(isHarmless: Bool = false) throws -> String? {
    if namesSecret || (isPresent && !isHarmless) { context.hasCredential = true }
    return try publicKey()
  }

  /// A secret that only counts requests, and gets nothing that anyone else would not.
  func publicKey() throws -> String? {
    let secret = try namesSecret ? namedSecret() : string()
    if let secret { context.secrets.append(secret) }
    return secret
  }

  /// An http or https URL. One that is given like a secret is treated as one in its whole path and
  /// query.
  package func url() throws -> WebURL? {
    guard let text = try namesSecret ? secret() : string() else { return nil }
    guard var url = WebURL(typed: text) else {
      let hint = text.contains("@") ? ", with any password percent-encoded" : ""
      throw mistake("expected a URL that starts with https:// or http://" + hint)
    }
    url.isSecret = namesSecret
    url.isConfigured = true
    context.note(url)
    return url
  }

  /// Like `url()`, for a key that must be there. A missing secret gives a stand-in that is never
  /// asked.
  package func requiredURL() throws -> WebURL {
    if let url = try url() { return url }
    guard isPresent, let standIn = WebURL("https://missing-secret.invalid/") else {
      throw mistake("this key is required")
    }
    return standIn
  }

  package func url(default text: String) throws -> WebURL {
    let value = isPresent ? self : ConfigValue(.string(text), path: path, context: context)
    return try value.requiredURL()
  }

  private var namesSecret: Bool { json.members != nil }

  private func namedSecret() throws -> String? {
    switch try lookUp() {
    case .found(let secret):
      return secret
    case .missing(let reason):
      if context.missingSecret == nil { context.missingSecret = "\(path): \(reason)" }
      return nil
    }
  }

  private func lookUp() throws -> Lookup {
    guard try members(allowed: ["env", "file"]).count == 1 else {
      throw mistake("give either \"env\" or \"file\"")
    }
    if let name = try self["env"].string() { return lookUp(variable: name) }
    if let file = try self["file"].filePath() { return lookUp(file: file) }
    return .missing(reason: "")
  }

  private func lookUp(variable name: String) -> Lookup {
    guard let secret = context.environment[name]?.trimmed.nonEmpty else {
      return .missing(reason: "the environment variable \(name) is not set")
    }
    return .found(secret)
  }

  private func lookUp(file: String) -> Lookup {
    let content = SecretFile(path: file)
    context.secretFiles[file] = content
    switch content {
    case .holds(let secret): return .found(secret)
    case .unusable(let reason): return .missing(reason: reason)
    }
  }
}
