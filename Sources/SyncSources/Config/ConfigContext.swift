import SyncCore
import SyncHTTP

/// What the values of one source share while they are read.
package final class ConfigContext {
  package let environment: Environment
  /// The folder of the config file, from which relative paths count.
  package let folder: String
  /// Those that any source of the config reads a secret from.
  let secretVariables: Set<String>
  /// Every secret met so far, to be scrubbed from messages.
  package internal(set) var secrets: [String] = []
  /// The `RandomParts` of its URLs. They are kept out of messages too, but are no credentials.
  package internal(set) var randomParts: [String] = []
  /// Whether the origin may answer with what is only for this user.
  package internal(set) var hasCredential = false
  /// The files that secrets are read from, by their paths, with what they held.
  package internal(set) var secretFiles: [String: SecretFile] = [:]
  /// Why a secret that the config names could not be had. That fails its source, not the whole
  /// config.
  package internal(set) var missingSecret: String?

  package init(environment: Environment, folder: String, secretVariables: Set<String> = []) {
    self.environment = environment
    self.folder = folder
    self.secretVariables = secretVariables
  }

  /// The variables that a whole config may read secrets from.
  package static func secretVariables(in config: JSON) -> Set<String> {
    func named(in json: JSON) -> [String] {
      let own = json["env"].string.map { [$0.trimmed] } ?? []
      return own + (json.array ?? json.members?.map(\.value) ?? []).flatMap(named)
    }
    return Set(named(in: config) + [YouTubeSettings.keyVariable])
  }

  func note(_ url: WebURL) {
    secrets += url.secrets
    randomParts += url.randomParts
    if !url.credentials.isEmpty { hasCredential = true }
  }

  /// Returns what `read` gives, and the secrets that it has met.
  func collectingSecrets<Value>(during read: () throws -> Value) rethrows -> (Value, [String]) {
    let countBefore = secrets.count
    let value = try read()
    return (value, Array(secrets.dropFirst(countBefore)))
  }
}
