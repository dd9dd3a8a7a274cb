import SyncCore

/// Recognises secrets by their names, and removes their values from text.
package enum Secrets {
  package static let placeholder = "REDACTED"

  private static let credentialEndings = [
    "key", "token", "secret", "signature", "sig", "password", "passwd", "pwd", "auth",
    "authorization", "cookie", "credential", "credentials", "session", "sessionid", "jwt", "apikey",
    "hmac",
  ]
  private static let harmlessHeaders = [
    "user-agent", "cache-control", "pragma", "range", "x-firebase-etag",
  ]
  private static let identifyingWords = [
    "x", "id", "user", "client", "account", "tenant", "pass", "code", "cert", "login", "from",
  ]
  /// Anything shorter would match by chance.
  private static let shortestRecognizableLength = 6

  // MARK: Names

  /// Whether a parameter or a header is named like a credential. `pageToken` and `keyword` are not.
  package static func isSecret(name: String) -> Bool {
    let name = name.lowercased()
    let isForPaging = name.hasPrefix("page") || name.hasPrefix("next")
    if isForPaging { return false }
    let words = name.utf8.split { !$0.isLetter }.map { String(utf8: $0) }
    return words.contains { word in credentialEndings.contains(where: word.hasSuffix) }
  }

  /// Whether a member of a request's body is named like a key that stands for an account.
  package static func isCredential(name: String) -> Bool {
    isSecret(name: name) && !isSortKey(name: name)
  }

  /// Whether a parameter that is named like a credential says how to sort, as `sort_key` does.
  static func isSortKey(name: String) -> Bool {
    let lastWords = words(in: name).suffix(2).joined(separator: " ")
    return ["sortkey", "sort key", "sorting key", "by key"].contains(lastWords)
  }

  /// In lower case. A capital after a small letter starts a word, as in `sortKey`.
  private static func words(in name: String) -> [String] {
    var spaced = ""
    for character in name {
      if character.isUppercase, spaced.last?.isLowercase == true { spaced += " " }
      spaced.append(character.isLetter ? character : " ")
    }
    return spaced.lowercased().words
  }

  /// Whether a header only says what form the answer is to take, and so may go to any origin.
  package static func isHarmless(header name: String) -> Bool {
    let name = name.lowercased()
    return name.hasPrefix("accept") || harmlessHeaders.contains(name)
  }

  /// Whether a header may tell the server who is asking, even if it is not named like a credential.
  package static func mayIdentify(header name: String) -> Bool {
    if isSecret(name: name) { return true }
    if isHarmless(header: name) { return false }
    let words = name.lowercased().parts("-")
    return words.contains(where: identifyingWords.contains)
  }

  // MARK: Values

  /// Replaces secrets by their numbers, so that `unmask` can put them back.
  package static func mask(_ text: String, of secrets: [String]) -> String {
    var text = text
    for (number, form) in forms(of: secrets).enumerated() {
      text = text.replacing(form, with: marker(number))
    }
    return text
  }

  package static func unmask(_ text: String, of secrets: [String]) -> String {
    var text = text
    for (number, form) in forms(of: secrets).enumerated() {
      text = text.replacing(marker(number), with: form)
    }
    return text
  }

  /// Servers echo what they were sent, in errors and in headers.
  package static func scrub(_ text: String, of secrets: [String]) -> String {
    let original = Array(text.utf8)
    var text = text
    for form in spellings(of: secrets) where occurs(form, in: original) {
      text = text.replacing(form, with: placeholder)
    }
    return text
  }

  package static func occur(_ secrets: [String], in bytes: [UInt8]) -> Bool {
    spellings(of: secrets).contains { occurs($0, in: bytes) }
  }

  static func spellings(of secrets: [String]) -> [String] {
    forms(of: secrets).flatMap(spellings(ofForm:)).unique()
  }

  /// How a document may write a text: as it is, in JSON, in XML, or with small hexadecimal digits.
  private static func spellings(ofForm text: String) -> [String] {
    let inJSON = String(JSON.string(text).text.dropFirst().dropLast())
    let inXML = text.replacing("&", with: "&amp;").replacing("<", with: "&lt;")
      .replacing(">", with: "&gt;").replacing("\"", with: "&quot;")
    let pieces = text.parts("%")
    let escapes = pieces.dropFirst().map { "%" + $0.prefix(2).lowercased() + $0.dropFirst(2) }
    let withSmallHex = pieces.prefix(1).joined() + escapes.joined()
    return [text, inJSON, inJSON.replacing("/", with: "\\/"), inXML, withSmallHex]
  }

  /// A secret also counts decoded or encoded, and without a scheme such as `Bearer`. Stored cursors
  /// depend on the order of these.
  private static func forms(of secrets: [String]) -> [String] {
    let values = secrets.flatMap { [$0] + $0.words.dropFirst() }
    let forms = values.flatMap { [$0, WebURL.unescape($0), WebURL.escape($0)] }
    return forms.unique().filter { $0.utf8.count >= shortestRecognizableLength }
  }

  /// No URL holds a line break.
  private static func marker(_ number: Int) -> String { "\n\(number)\n" }

  private static func occurs(_ text: String, in bytes: [UInt8]) -> Bool {
    bytes[...].offset(of: text) != nil
  }
}
