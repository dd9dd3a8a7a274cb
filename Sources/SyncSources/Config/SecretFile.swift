import SyncCore

/// What a file with a secret holds.
package enum SecretFile: Sendable, Equatable {
  case holds(String)
  case unusable(reason: String)

  package init(path: String) {
    do {
      let secret = try File.readText(userFile: path).trimmed
      self = secret.isEmpty ? .unusable(reason: "\(path) is empty") : .holds(secret)
    } catch {
      self = .unusable(reason: error.description)
    }
  }

  /// A pipe is read only once.
  package func hasChanged(at path: String) -> Bool {
    Path.status(path)?.isRegularFile != false && SecretFile(path: path) != self
  }
}
