import FoundationEssentials
import Glibc
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// A source's grant: where its tokens are kept, how they are asked for, and what a refusal means.
final class Login: Sendable {
  private static let replyLimit = 1_000_000
  /// The packaged units' `StateDirectory`, and where they have their config.
  private static let serviceFolder = "/var/lib/syncworker"
  private static let serviceConfigFolder = "/etc/syncworker"

  let grant: Grant
  /// It goes by the grant. So it outlasts a source's name, and a new refresh token in the config
  /// starts a new file.
  let file: TokenFile
  /// Tells its access token from those that the same grant gives on other terms.
  let name: String

  init(_ grant: Grant, context: ConfigContext) {
    let digester = Digester(salt: "oauth2")
    self.grant = grant
    file = TokenFile(folder: Self.folder(for: context), name: digester.digest(grant.identity))
    let terms = [grant.tokenURL.text, grant.scope ?? "", grant.clientSecret ?? ""]
    name = digester.digest(([grant.identity] + terms).json.text)
  }

  /// A run by hand in the service's place has to share its tokens, or it would spend one that works once.
  private static func folder(for context: ConfigContext) -> String {
    let environment = context.environment
    if let folder = environment["STATE_DIRECTORY"] { return folder.cut(at: ":").head }
    if let owner = Path.status(serviceFolder)?.st_uid,
      owner == geteuid() || Path.real(context.folder) == serviceConfigFolder
    {
      return serviceFolder
    }
    let stateHome = environment["XDG_STATE_HOME"] ?? Path.join(environment.home, ".local/state")
    return Path.join(stateHome, "syncworker")
  }

  /// `refreshToken` is the latest one, for a grant that has any.
  func request(refreshToken: String?, timeout: Duration) -> Request {
    var request = Request(url: grant.tokenURL, timeout: timeout, bodyLimit: Self.replyLimit)
    var form = [
      ("grant_type", refreshToken == nil ? "client_credentials" : "refresh_token"),
      ("refresh_token", refreshToken), ("scope", grant.scope),
    ]
    if let basicCredentials {
      request.headers.append("Authorization", "Basic " + basicCredentials)
    } else {
      form += [("client_id", grant.clientID), ("client_secret", grant.clientSecret)]
    }
    let fields = form.compactMap { name, value in value.map { name + "=" + WebURL.escape($0) } }
    request.body = Array(fields.joined(separator: "&").utf8)
    request.headers.append("Content-Type", "application/x-www-form-urlencoded")
    request.headers.append("Accept", "application/json")
    return request
  }

  /// For a reply that has no access token. Only its error is quoted, since the rest may hold tokens.
  func failure(of response: Response, refreshToken: String?) -> Failure {
    let secrets = [grant.clientSecret, grant.refreshToken, basicCredentials, refreshToken]
    let excerpt = Excerpt(secrets: secrets.compactMap(\.self))
    let reply = (try? JSON(parsingReply: response.body)) ?? .null
    let code = reply["error"].string
    if code == nil, response.isSuccess {
      return .invalidData("the reply has no usable access_token")
    }
    if response.headers["Location"] != nil {
      return Failure(.refused, "\(response.failure); give the URL that it redirects to")
    }
    let reason = reply["error_description"].string ?? reply["message"].string
    let words = [code, reason].compactMap { $0.flatMap(excerpt.cleaned) }
    let message = ([response.failure.description] + words).joined(separator: ": ")
    return Failure(response.failure.kind, message + hint(for: code))
  }

  private func hint(for code: String?) -> String {
    switch code {
    case "invalid_grant" where grant.refreshToken != nil:
      #"; put a new "refresh_token" into the config"#
    case "invalid_client" where basicCredentials != nil:
      #"; check "client_id" and "client_secret", or set "client_auth" to "body""#
    default: ""
    }
  }

  private var basicCredentials: String? {
    guard let secret = grant.clientSecret, !grant.hasClientInBody else { return nil }
    let login = WebURL.escape(grant.clientID) + ":" + WebURL.escape(secret)
    return Data(login.utf8).base64EncodedString()
  }
}
