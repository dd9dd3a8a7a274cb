import SyncCore
import SyncHTTP
import SyncStore

extension Pause.Subject {
  /// Whom a server counts a request against: its credentials, or else all who have none.
  ///
  /// `headers` are the user's, and `secrets` those in the body. Two sources may differ in another
  /// header, and still spend one token.
  static func client(
    asking url: WebURL, headers: Headers, login: Login?, secrets: [String], digester: Digester
  )
    -> Pause.Subject
  {
    let fields = headers.fields.filter {
      Secrets.mayIdentify(header: $0.name) && !$0.name.asciiLowercased.contains("version")
    }
    var named =
      fields.filter { Secrets.isSecret(name: $0.name) }.map(\.value) + url.credentials + secrets
    if let login { named.append(login.file.name) }
    let credentials = (named.isEmpty ? fields.map(\.value) : named).sorted().joined(separator: "\n")
    return .client(origin: url.origin, credential: credentials.nonEmpty.map(digester.digest))
  }
}
