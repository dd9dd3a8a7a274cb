import SyncCore
import SyncHTTP

/// A program whose output is a source's document, in place of a URL's.
package struct Command: Sendable {
  static let keys = ["command", "env"]

  /// The program comes first.
  let arguments: [String]
  /// Where it runs.
  let folder: String
  /// The worker's, without the variables that hold the config's secrets, and with its own `env`.
  let environment: Environment
  /// What a message about it must not show.
  let secrets: [String]
  /// All that decides its output. It may hold secrets.
  let signature: String

  /// Nil if the source has none. It then has one of the keys `inPlaceOf`, and may have those `without`.
  init?(_ config: ConfigValue, inPlaceOf otherKeys: [String], without httpKeys: [String] = [])
    throws
  {
    guard config["command"].isPresent else {
      guard config["env"].isPresent else { return nil }
      throw config["env"].mistake(#"this goes with a "command""#)
    }
    if let key = otherKeys.first(where: { config[$0].isPresent }) {
      throw config.mistake("give either \(key.quoted) or \"command\"")
    }
    if let key = httpKeys.first(where: { config[$0].isPresent }) {
      throw config[key].mistake("this goes with a URL; a command prints the whole document")
    }
    arguments = try Self.arguments(in: config["command"])
    folder = config.context.folder
    let own = try Self.variables(in: config["env"])
    Self.noteSecrets(in: arguments + own.values.sorted(), in: config.context)
    signature = (arguments + own.map { "\($0)=\($1)" }.sorted()).json.text
    let shared = config.context.environment.removing(config.context.secretVariables)
    environment = own.reduce(shared) { $0.setting($1.key, to: $1.value) }
    let sharedSecrets = shared.names.filter(Secrets.isCredential(name:)).compactMap { shared[$0] }
    secrets = config.context.secrets + config.context.randomParts + sharedSecrets
  }

  private static func arguments(in config: ConfigValue) throws -> [String] {
    let example = #"["./fetch.py", "--all"]"#
    guard config.json.string?.words.count ?? 1 == 1 else {
      throw config.mistake("no shell reads this, so list its words, as in \(example)")
    }
    let words = try config.elements(keepingBlanks: true)?.map(word) ?? []
    guard let program = words.first?.nonEmpty else {
      throw config.mistake("expected a program and its arguments, as in \(example)")
    }
    let path = program.hasPrefix("~/") ? config.context.environment.resolve(program) : program
    return [path] + words.dropFirst()
  }

  private static func word(_ config: ConfigValue) throws -> String {
    guard config.json.members == nil else {
      throw config.mistake(#"all users can see a program's arguments; give it secrets in "env""#)
    }
    guard let text = config.json.scalarText, !text.utf8.contains(0) else {
      throw config.mistake("expected a string in quotes, without a NUL")
    }
    return text
  }

  private static func variables(in config: ConfigValue) throws -> [String: String] {
    var variables: [String: String] = [:]
    for (name, value) in try config.members() {
      let isSecret = value.json.members != nil || Secrets.isCredential(name: name)
      let text = try isSecret ? value.secret() : word(value)
      guard !name.isEmpty, !name.utf8.contains(where: { $0 == "=" || $0 == 0 }) else {
        throw value.mistake("expected a variable's name")
      }
      variables[name] = text
    }
    return variables
  }
}
