import SyncCore
import SyncHTTP

// Programs repeat their arguments in their errors, and parts of their variables too.
extension Command {
  /// They come between a header's name and its secret.
  private static let schemes: Set = ["basic", "bearer", "token"]

  /// Notes the secrets of the URLs in some texts, and what they name like a key, as in `--token=…`,
  /// `--token …` or `Authorization: …`. A text may be a whole script.
  static func noteSecrets(in texts: [String], in context: ConfigContext) {
    let words = texts.flatMap { $0.utf8.split { $0.isBlank || $0.isQuote } }.map(String.init(utf8:))
    var isSecretNext = false
    for word in words where !schemes.contains(word.lowercased()) {
      if isSecretNext { context.secrets.append(word) }
      isSecretNext = false
      let (name, value) = word.cut(at: "=")
      if let url = url(in: word) {
        context.note(url)
      } else if Secrets.isCredential(name: name) {
        if let value { context.secrets.append(value) }
        isSecretNext = value == nil && (name.hasPrefix("-") || name.hasSuffix(":"))
      }
    }
  }

  /// One of another scheme, such as a database's, has its secrets in the same places.
  private static func url(in word: String) -> WebURL? {
    guard let scheme = word.firstRange(of: "://") else { return nil }
    var url = WebURL("https://" + word[scheme.upperBound...])
    url?.isConfigured = true
    return url
  }
}
