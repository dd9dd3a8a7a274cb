import SyncCore
import SyncHTTP

/// The config's `oauth2`: how a source gets its access tokens (RFC 6749).
package struct Grant: Sendable {
  private static let keys = [
    "token_url", "client_id", "client_secret", "scope", "refresh_token", "client_auth",
  ]

  package let tokenURL: WebURL
  package let clientID: String
  /// A public client has none.
  package let clientSecret: String?
  package let scope: String?
  /// As it is in the config. The server may have replaced it since.
  package let refreshToken: String?
  /// As opposed to Basic authentication.
  package let hasClientInBody: Bool

  /// Nil if the key is absent.
  package init?(_ config: ConfigValue) throws {
    guard config.isPresent else { return nil }
    try config.members(allowed: Self.keys)
    config.context.hasCredential = true
    tokenURL = try config["token_url"].requiredURL()
    let id = config["client_id"]
    guard id.isPresent else { throw id.mistake("this key is required") }
    // One that is written out is public, and may be a common word.
    clientID = try id.json.scalarText?.trimmed ?? id.secret() ?? ""
    clientSecret = try Self.secret(config["client_secret"])
    refreshToken = try Self.secret(config["refresh_token"])
    guard config["client_secret"].isPresent || config["refresh_token"].isPresent else {
      throw config.mistake(#"give "client_secret", "refresh_token" or both"#)
    }
    let scopes = try config["scope"].elements()?.compactMap { try $0.string() }
    scope = scopes?.joined(separator: " ").nonEmpty
    hasClientInBody = try config["client_auth"].choice(of: ["basic", "body"]) == "body"
  }

  /// The same for all sources that have to share one chain of refresh tokens. That goes by its first
  /// token, a secret, and so outlasts a move of the server.
  package var identity: String {
    [clientID, refreshToken ?? tokenURL.text].json.text
  }

  private static func secret(_ config: ConfigValue) throws -> String? {
    let secret = try config.secret()
    if secret?.isEmpty == true { throw config.mistake("this is empty; leave the key out") }
    return secret
  }
}
