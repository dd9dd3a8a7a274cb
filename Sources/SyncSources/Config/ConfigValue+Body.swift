import SyncCore
import SyncHTTP

extension ConfigValue {
  /// Any JSON value, in which `{"env": "NAME"}` and `{"file": "path"}` stand for secret strings.
  func body() throws -> Fetch.Body? {
    guard isPresent else { return nil }
    guard !isSecretInBody else {
      throw mistake(
        #"a secret stands for one string in the body, as in {"token": {"env": "NAME"}}"#)
    }
    guard json.string.flatMap(JSON.init(text:))?.members == nil else {
      throw mistake("write the object itself here, and not a string that holds it")
    }
    let (json, secrets) = try context.collectingSecrets(during: withSecretsFilledIn)
    return Fetch.Body(json: json, secrets: secrets)
  }

  private var isSecretInBody: Bool {
    json.members?.count == 1 && (json["env"].string ?? json["file"].string) != nil
  }

  private func withSecretsFilledIn() throws -> JSON {
    if isSecretInBody { return try secret().json }
    if json.array != nil, let elements = try elements(keepingBlanks: true) {
      return .array(try elements.map { try $0.withSecretsFilledIn() })
    }
    guard let written = json.members else { return json }
    if written.contains(where: { Secrets.isCredential(name: $0.key) && $0.value.string != nil }) {
      context.hasCredential = true
    }
    return .object(try members().map { JSON.Member($0.key, try $0.value.withSecretsFilledIn()) })
  }
}
