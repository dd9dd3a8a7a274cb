import SyncCache
import SyncCore
import SyncSources
import SyncStore

/// A config file, read and checked.
package struct Config: Sendable {
  /// Nil for the built-in config.
  package let path: String?
  package let limits: Limits
  package let hosts: HostRules
  package let sources: [ConfiguredSource]
  package let lists: [ConfiguredList]
  /// Each after those that it is made of.
  let filters: [Filter]
  /// Other users may read the cache even if a source has a credential.
  let isWorldReadable: Bool
  /// There is no config, and these are the defaults.
  var isBuiltIn = false
  private let text: String
  private let environment: Environment
  private let database: String?
  private let sourcesByName: [String: ConfiguredSource]
  private let listsByName: [String: ConfiguredList]
  private let filtersByName: [String: Filter]

  /// Unless `readsSources`, it has no sources, and a mistake in one goes unnoticed.
  package init(
    _ text: String, path: String?, environment: Environment, readsSources: Bool = true
  ) throws {
    let folder = path.map(Path.folder(of:)) ?? Path.current
    let document = try JSON(parsing: Array(text.utf8), lenient: true)
    let secretVariables = ConfigContext.secretVariables(in: document)
    // Each source gets a context of its own, which collects its secrets.
    func value(_ json: JSON, at keyPath: String) -> ConfigValue {
      let context = ConfigContext(
        environment: environment, folder: folder, secretVariables: secretVariables)
      return ConfigValue(json, path: keyPath, context: context)
    }
    let root = value(document, at: "")
    try root.members(
      allowed: ["database", "limits", "checkpoints", "world_readable", "hosts", "sources"])
    self.path = path
    self.text = text
    self.environment = environment
    isWorldReadable = try root["world_readable"].bool() ?? false
    database = try root["database"].filePath()
    limits = try Limits(root)
    hosts = try HostRules(root["hosts"])

    let given = root["sources"]
    let table = given.isPresent ? given : value(defaultSources, at: given.path)
    let members = readsSources ? try table.members() : []
    let quotaPools = QuotaPools()
    sources = try members.map { [limits, hosts] member in
      let config = value(member.value.json, at: member.value.path)
      return try ConfiguredSource(
        name: member.key, config: config, limits: limits, hosts: hosts, quotaPools: quotaPools)
    }
    lists = sources.flatMap(\.lists)
    sourcesByName = Dictionary(sources.map { ($0.name, $0) }) { first, _ in first }
    listsByName = Dictionary(lists.map { ($0.name, $0) }) { first, _ in first }
    var resolver = FilterResolver(sources: sourcesByName, lists: listsByName)
    filters = try lists.compactMap { try resolver.filter(for: $0) }.sorted { $0.depth < $1.depth }
    filtersByName = Dictionary(filters.map { ($0.name, $0) }) { first, _ in first }
  }

  /// The same config with what its secrets' files hold now. Nil if that is as it was.
  func withChangedSecrets() throws -> Config? {
    let hasChanged = sources.contains { $0.secretFiles.contains { $1.hasChanged(at: $0) } }
    return hasChanged ? try Config(text, path: path, environment: environment) : nil
  }

  func source(named name: String) -> ConfiguredSource? { sourcesByName[name] }

  func list(named name: String) -> ConfiguredList? { listsByName[name] }

  /// The list itself, or for a filter those that it is made of in the end.
  package func listsFetched(for list: ConfiguredList) -> [ConfiguredList] {
    filtersByName[list.name]?.fetchedLists ?? [list]
  }

  /// The lists that a name stands for: one list, or all of a source. An empty name stands for all.
  package func lists(named name: String) throws -> [ConfiguredList] {
    if name.isEmpty { return lists }
    if let source = source(named: name) { return source.lists }
    if let list = list(named: name) { return [list] }
    throw Failure.unknownName(name, among: sources.map(\.name) + lists.map(\.name))
  }

  package func databaseLocation(_ given: String?, environment: Environment) -> StoreLocation {
    let serviceFolder = environment["CACHE_DIRECTORY"]?.cut(at: ":").head
    let servicePath = serviceFolder.map { Path.join($0, "cache.db") }
    let path = given ?? environment["SYNCWORKER_DATABASE"] ?? database ?? servicePath
    var location =
      path.map { StoreLocation(path: environment.resolve($0)) }
      ?? StoreLocation(path: CacheLayout.userPath(in: environment), isPrivate: true)
    location.isClosed = sourceThatClosesCache != nil
    return location
  }

  /// The first whose answers other users are not to read.
  var sourceThatClosesCache: ConfiguredSource? {
    isWorldReadable ? nil : sources.first(where: \.hasCredential)
  }

  package var hasRefreshToken: Bool { sources.contains { $0.login?.grant.refreshToken != nil } }

  /// Changes with any of the filters. Nil if there is none.
  package var filterDigest: String? {
    let signatures = lists.filter(\.isFilter).map(\.definition.signature)
    return signatures.isEmpty ? nil : Checksum(signatures.joined()).hex
  }

  /// What is allowed, but probably not what the user wants.
  package var advice: [String] { sources.flatMap(\.advice) + spacedHosts.compactMap(Self.advice) }

  /// Each rule of `hosts`, with the lists that begin with a request to its host.
  package var spacedHosts: [(rule: HostRules.Rule, lists: [ConfiguredList])] {
    guard !hosts.all.isEmpty else { return [] }
    let byRule = Dictionary(grouping: lists, by: \.spacedHost?.rule)
    return hosts.all.map { ($0, byRule[$0] ?? []) }
  }

  private static func advice(on rule: HostRules.Rule, for lists: [ConfiguredList]) -> String? {
    let load = lists.reduce(0.0) { sum, list in
      sum + rule.interval * list.definition.expectedPages / list.source.schedule.every
    }
    guard load > 1 else { return nil }
    let round = rule.interval * lists.reduce(0) { $0 + $1.definition.expectedPages }
    return """
      hosts.\(rule.name): a round of its \(lists.count.counting("list")) takes \(round.brief), so \
      they are refreshed less often than "every" says
      """
  }
}

extension Failure {
  static func unknownName(_ name: String, among names: [String]) -> Failure {
    let suggestion = name.suggestion(from: names.unique())
    return Failure(.missing, "no list or source is named \(name.quoted); \(suggestion)")
  }
}
