/// What a stored list was made of. It lets the next refresh ask conditionally, and know an
/// unchanged reply, whether or not the bodies are still saved.
package struct Receipt: Sendable {

  /// By the names of the responses.
  var lines: [String: ResponseRecord] = [:]
  /// Those of the responses that were saved with their bodies when the receipt was read.
  var savedRecords: [String: ResponseRecord] = [:]

  package init() {}

  package var isEmpty: Bool { lines.isEmpty }

  /// A record from here has no key, since it stands for no saved body.
  package subscript(identity: ResponseIdentity) -> ResponseRecord? {
    get { lines[identity.name] }
    set { lines[identity.name] = newValue }
  }

  package func savedRecord(for identity: ResponseIdentity) -> ResponseRecord? {
    savedRecords[identity.name]
  }
}
