import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// A source under its name, with the settings that all types share.
package final class ConfiguredSource: Sendable {
  private static let fetchingKeys = [
    "every", "stale_after", "max_age", "keep", "timeout", "connections", "headers", "oauth2",
    "allow_private_hosts",
  ]
  private static let messageLengthLimit = 1000

  package let name: String
  package let traits: SourceTraits
  package let schedule: Schedule
  /// How long entries stay after they have left its lists.
  package let keep: Duration?
  /// Why the source cannot work in this environment.
  package let missingSecret: String?
  let loader: any Source
  let timeout: Duration
  let connections: Int
  let hosts: HostRules
  let quotaPools: QuotaPools
  let headers: Headers
  let login: Login?
  let prefetch: PrefetchSettings
  let allowsPrivateHosts: Bool
  package let secrets: [String]
  let hasCredential: Bool
  let secretFiles: [String: SecretFile]
  private let randomParts: [String]
  private let definitions: [ListDefinition]

  init(name: String, config: ConfigValue, limits: Limits, hosts: HostRules, quotaPools: QuotaPools)
    throws
  {
    guard Self.isValid(name: name) else {
      throw config.mistake(
        "a source's name may hold up to 64 letters, digits, blanks, dots, - and _")
    }
    let type = try Self.type(in: config)
    self.name = name
    self.hosts = hosts
    self.quotaPools = quotaPools
    traits = type.traits
    // These come first, so that the source knows of their secrets.
    headers = try Self.headers(in: config)
    loader = try type.init(config)
    definitions = loader.lists
    login = try Grant(config["oauth2"]).map { Login($0, context: config.context) }
    if login != nil, headers["Authorization"] != nil {
      throw config.mistake(#"give either "oauth2" or the header "Authorization""#)
    }
    let maxAge = try config["max_age"].duration() ?? limits.maxAge
    let every = try config["every"].duration()
    schedule = Schedule(
      every: every ?? traits.every,
      isExact: every != nil || !definitions.contains(where: \.hasRhythm),
      staleAfter: try config["stale_after"].duration(),
      maxAge: min(maxAge, traits.retention ?? maxAge))
    keep = try config["keep"].duration()
    timeout = try config["timeout"].duration() ?? FetchPolicy.defaultTimeout
    connections = try config["connections"].int(in: 1...256) ?? traits.connections
    prefetch = try PrefetchSettings(config)
    allowsPrivateHosts = try config["allow_private_hosts"].bool() ?? false
    secrets = config.context.secrets
    hasCredential = config.context.hasCredential
    secretFiles = config.context.secretFiles
    randomParts = config.context.randomParts
    missingSecret = config.context.missingSecret
    if let rationed = loader as? any RationedSource {
      quotaPools.add(QuotaPools.Member(name: name, source: rationed, every: schedule.every))
    }
  }

  package var lists: [ConfiguredList] { definitions.map { ConfiguredList($0, of: self) } }

  /// Whether its lists follow their own rhythms, if they have one.
  var allowsRhythms: Bool { schedule.meanInterval() != nil }

  /// Nil for a type of source that has no quota.
  package var quotaForecast: QuotaForecast? {
    (loader as? any RationedSource)?.forecast(
      every: schedule.every, dailyLimit: QuotaLedger(self)?.expectedLimit ?? 0)
  }

  /// What its config will cost, and what is saved with its entries, for a person to read.
  package var notes: [String] {
    let cost = loader.cost(every: schedule.every).map { [$0] } ?? []
    guard prefetch.wantsArticles else { return cost }
    let articles = prefetch.articleCount.counting("article")
    let place = definitions.count > 1 ? " for each list" : ""
    let pictures = prefetch.wantsImages ? ", with their pictures" : ""
    return cost + ["saves up to \(articles)\(place)\(pictures)"]
  }

  /// The account that the headers and the login stand for. The headers' order and the case of their
  /// names do not matter.
  var account: String {
    let fields = headers.fields.map { "\($0.name.lowercased()):\($0.value)" }
    return (fields.sorted() + [login?.name].compactMap(\.self)).joined(separator: "\n")
  }

  var advice: [String] {
    var advice = loader.advice + [quotaForecast?.warning]
    if let keep, let retention = traits.retention, keep > retention {
      advice.append("\"keep\" ends after \(retention.brief), the longest that the origin allows")
    }
    if traits.fetches, schedule.every >= schedule.maxAge {
      advice.append(
        """
        data expires after \(schedule.maxAge.brief), before the refresh every \
        \(schedule.every.brief)
        """)
    }
    return advice.compactMap { $0 }.map { "\(name): \($0)" }
  }

  func name(ofList key: String) -> String {
    key.isEmpty ? name : "\(name)/\(key)"
  }

  /// An error as it may be shown and stored.
  func scrubbed(_ error: any Error) -> Failure {
    let failure = Failure(error)
    // There may be one for each of very many URLs, and each has many spellings.
    let bytes = Array(failure.description.utf8)[...]
    let shownParts = randomParts.filter { bytes.offset(of: $0) != nil }
    let text = Secrets.scrub(failure.description, of: secrets + shownParts)
    return Failure(failure.kind, text.printableLine.shortened(to: Self.messageLengthLimit))
  }

  private static func isValid(name: String) -> Bool {
    let hasPlainCharacters = name.allSatisfy { $0.isLetter || $0.isNumber || "-_. ".contains($0) }
    return (1...64).contains(name.count) && hasPlainCharacters && !name.hasPrefix("-")
  }

  /// Also refuses the keys that the type does not have.
  private static func type(in config: ConfigValue) throws -> any Source.Type {
    let names = sourceCatalogue.map { $0.traits.type }
    // Without a type, a misspelt "type" is the likely mistake, and is named first.
    let allKeys =
      ["type"] + fetchingKeys + PrefetchSettings.keys + sourceCatalogue.flatMap { $0.traits.keys }
    try config.members(allowed: config["type"].isPresent ? nil : allKeys)
    let name = try config["type"].choice(of: names)
    guard let type = sourceCatalogue.first(where: { $0.traits.type == name }) else {
      let choices = names.joined(separator: ", ")
      throw config["type"].mistake("this key is required; expected one of: \(choices)")
    }
    if !type.traits.fetches, let key = fetchingKeys.first(where: { config[$0].isPresent }) {
      throw config[key].mistake("a \(type.traits.type) fetches nothing; give this to its sources")
    }
    try config.members(
      allowed: ["type"] + (type.traits.fetches ? fetchingKeys : []) + PrefetchSettings.keys
        + type.traits.keys
    )
    return type
  }

  private static func headers(in config: ConfigValue) throws -> Headers {
    var fields: [Headers.Field] = []
    for member in try config["headers"].members() {
      // The transport negotiates compression, and a header copied from a browser would stop it.
      if member.key.equalsIgnoringCase("Accept-Encoding") { continue }
      let name = member.key.lowercased()
      let isHarmless = name == "user-agent" || name.hasPrefix("accept")
      guard let text = try member.value.secret(isHarmless: isHarmless) else { continue }
      do {
        fields.append(try Headers.Field(validating: member.key, text))
      } catch {
        throw member.value.mistake("\(error)")
      }
    }
    return Headers(fields)
  }
}
