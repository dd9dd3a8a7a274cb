import SyncCore
import SyncHTTP
import SyncSources

/// A source under its name, with the settings that all types share.
package final class ConfiguredSource: Sendable {
  private static let sharedKeys = [
    "type", "every", "stale_after", "max_age", "timeout", "connections", "headers", "images",
    "allow_private_hosts",
  ]

  package let name: String
  package let source: any Source
  package let traits: SourceTraits
  package let schedule: Schedule
  package let lists: [ConfiguredList]
  /// Why the source cannot work in this environment.
  package let missingSecret: String?
  let timeout: Duration
  let connections: Int
  let headers: Headers
  let fetchesImages: Bool
  let allowsPrivateHosts: Bool
  let secrets: [String]

  init(name: String, config: ConfigValue, limits: Limits) throws {
    guard 1...64 ~= name.count,
      name.allSatisfy({ $0.isLetter || $0.isNumber || "-_. ".contains($0) }),
      !name.hasPrefix("-")
    else {
      throw config.mistake(
        "a source's name may hold up to 64 letters, digits, blanks, dots, - and _")
    }
    let types = sourceCatalogue.map { $0.traits.type }
    try config.members(
      allowed: config["type"].isPresent
        ? nil : Self.sharedKeys + sourceCatalogue.flatMap { $0.traits.keys })
    let typeName = try config["type"].choice(of: types)
    guard let type = sourceCatalogue.first(where: { $0.traits.type == typeName }) else {
      throw config["type"].mistake(
        "this key is required; expected one of: \(types.joined(separator: ", "))")
    }
    try config.members(allowed: Self.sharedKeys + type.traits.keys)
    self.name = name
    traits = type.traits
    // These come first, so that the source knows of their secrets.
    headers = Headers(
      try config["headers"].members().compactMap { name, value in
        // The transport negotiates compression by itself, and a header that is copied from a browser would stop it.
        guard !name.equalsIgnoringCase("Accept-Encoding"), let text = try value.secret() else {
          return nil
        }
        do { return try Headers.Field(validating: name, text) } catch {
          throw value.mistake("\(error)")
        }
      })
    source = try type.init(config)
    lists = source.lists.map { ConfiguredList(sourceName: name, plan: $0) }
    let maxAge = try config["max_age"].duration() ?? limits.maxAge
    schedule = Schedule(
      every: try config["every"].duration() ?? traits.every,
      staleAfter: try config["stale_after"].duration(),
      maxAge: min(maxAge, source.quota?.retention ?? maxAge))
    timeout = try config["timeout"].duration() ?? .seconds(30)
    connections = try config["connections"].int(in: 1...256) ?? traits.connections
    fetchesImages = try config["images"].bool() ?? false
    allowsPrivateHosts = try config["allow_private_hosts"].bool() ?? false
    secrets = config.context.secrets
    missingSecret = config.context.missingSecret
  }

  /// The account that the headers stand for. Their order and the case of their names do not matter.
  var account: String {
    headers.fields.map { "\($0.name.lowercased()):\($0.value)" }.sorted().joined(separator: "\n")
  }

  /// Nil unless the source makes requests that are rationed.
  package var pacing: Pacing? {
    guard let terms = source.quota, terms.key != nil else { return nil }
    return Pacing(
      every: schedule.every, thoroughEvery: terms.thoroughEvery, dailyLimit: terms.dailyLimit,
      ordinaryCost: lists.reduce(0) { $0 + $1.plan.cost.ordinary },
      thoroughCost: lists.reduce(0) { $0 + $1.plan.cost.thorough })
  }

  var advice: [String] {
    var advice: [String] = []
    if let pacing, pacing.stretch > 1, source.quota?.isNotModifiedFree == false {
      advice.append(
        """
        \(name): every \(schedule.every.brief) would cost \(pacing.dailyCost) quota units a day of \(pacing.dailyLimit), \
        so the interval stretches to about \((schedule.every * pacing.stretch).brief)
        """)
    }
    if schedule.every >= schedule.maxAge {
      advice.append(
        "\(name): data expires after \(schedule.maxAge.brief), before the refresh every \(schedule.every.brief)"
      )
    }
    return advice
  }
}

/// A list under its full name.
package struct ConfiguredList: Sendable {
  package let name: String
  package let sourceName: String
  package let plan: ListPlan

  init(sourceName: String, plan: ListPlan) {
    (self.sourceName, self.plan) = (sourceName, plan)
    name = plan.key.isEmpty ? sourceName : "\(sourceName)/\(plan.key)"
  }

  /// The lists that this one is merged from; nil if it is fetched.
  package var memberNames: [String]? { plan.mergedKeys?.map { "\(sourceName)/\($0)" } }
}
