import SyncCore
import SyncHTTP

extension ConfigValue {
  /// A string, `{"env": "NAME"}` or `{"file": "path"}`. If what it names is missing, the context notes that.
  package func secret() throws -> String? {
    guard isPresent else { return nil }
    let secret = json.members == nil ? try string() : try lookUp()
    if let secret { context.secrets.append(secret) }
    return secret
  }

  /// An http or https URL. One that is given like a secret is treated as one in its whole path and query.
  package func url() throws -> WebURL? {
    let isSecret = json.members != nil
    guard let text = isSecret ? try secret() : try string() else { return nil }
    guard var url = WebURL(typed: text) else {
      throw mistake(
        "expected a URL that starts with https:// or http://"
          + (text.contains("@") ? ", with any password percent-encoded" : ""))
    }
    url.isSecret = isSecret
    context.secrets += url.secrets
    return url
  }

  /// Like `url()`, for a key that must be there. A missing secret gives a stand-in that is never asked.
  package func requiredURL() throws -> WebURL {
    if let url = try url() { return url }
    guard isPresent, let standIn = WebURL("https://missing-secret.invalid/") else {
      throw mistake("this key is required")
    }
    return standIn
  }

  package func url(default text: String) throws -> WebURL {
    try (isPresent ? self : ConfigValue(.string(text), path: path, context: context)).requiredURL()
  }

  private func lookUp() throws -> String? {
    guard try members(allowed: ["env", "file"]).count == 1 else {
      throw mistake("give either \"env\" or \"file\"")
    }
    var problem = ""
    if let name = try self["env"].string() {
      if let value = context.environment[name]?.trimmed.nonEmpty { return value }
      problem = "the environment variable \(name) is not set"
    } else if let file = try self["file"].filePath() {
      do {
        if let value = String(utf8: Charset.utf8(from: try File.read(userFile: file))).trimmed
          .nonEmpty
        {
          return value
        }
        problem = "\(file) is empty"
      } catch {
        problem = error.description
      }
    }
    context.missingSecret = context.missingSecret ?? "\(path): \(problem)"
    return nil
  }
}

extension WebURL {
  /// Also reads the `feed:` links that browsers and podcast directories hand out.
  init?(typed text: String) {
    guard text.utf8.first == UInt8(ascii: "f") else {
      self.init(text)
      return
    }
    self.init(
      text.after(prefix: "feed://").map { "https://" + $0 } ?? text.after(prefix: "feed:") ?? text)
  }
}
