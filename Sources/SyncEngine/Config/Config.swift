import Glibc
import SyncCache
import SyncCore
import SyncSources

/// A config file, read and checked.
package struct Config: Sendable {
  /// Nil for the built-in config.
  package let path: String?
  package let limits: Limits
  package let sources: [ConfiguredSource]
  private let database: String?

  /// Reads the first config that there is, or else gives Hacker News top and new.
  /// Without `readsSources`, only the database and the limits are read.
  package static func load(_ given: String?, environment: Environment, readsSources: Bool = true)
    throws -> Config
  {
    let userFolder = environment["XDG_CONFIG_HOME"] ?? Path.join(environment.home, ".config")
    let usual = [
      "config.json", Path.join(userFolder, "syncworker/config.json"), "/etc/syncworker/config.json",
    ]
    guard let name = given ?? environment["SYNCWORKER_CONFIG"] ?? usual.first(where: Path.exists)
    else {
      return try Config(Array("{}".utf8), path: nil, environment: environment)
    }
    let path = environment.resolve(name)
    let bytes = try File.read(userFile: path)
    do {
      // A pipe is not there to be read again, so it cannot own a cache.
      let isFile =
        Path.status(path).map { $0.st_mode & S_IFMT == S_IFREG } == true
        && !path.hasPrefix("/dev/std")
      return try Config(
        bytes, path: isFile ? path : nil, environment: environment, readsSources: readsSources)
    } catch {
      throw Failure(.usage, "\(name): \(error)")
    }
  }

  package init(_ bytes: [UInt8], path: String?, environment: Environment, readsSources: Bool = true)
    throws
  {
    let folder = path.map(Path.folder(of:)) ?? Path.current
    let json = try JSON(parsing: Charset.utf8(from: bytes), lenient: true)
    let root = ConfigValue(
      json, path: "", context: ConfigContext(environment: environment, folder: folder))
    try root.members(allowed: ["database", "limits", "checkpoints", "sources"])
    self.path = path
    database = try root["database"].filePath()
    let limits = try Limits(root)
    self.limits = limits
    let fallback = ConfigValue(
      ["hn": ["type": "hackernews"] as JSON], path: "sources", context: root.context)
    sources = try
      (readsSources ? (root["sources"].isPresent ? root["sources"] : fallback).members() : []).map {
        name, value in
        let own = ConfigValue(
          value.json, path: value.path,
          context: ConfigContext(environment: environment, folder: folder))
        return try ConfiguredSource(name: name, config: own, limits: limits)
      }
  }

  package var lists: [ConfiguredList] { sources.flatMap(\.lists) }

  package func databaseLocation(_ given: String?, environment: Environment) -> Store.Location {
    let service = environment["CACHE_DIRECTORY"].map { Path.join($0.cut(at: ":").head, "cache.db") }
    guard let path = given ?? environment["SYNCWORKER_DATABASE"] ?? database ?? service else {
      return Store.Location(path: CacheLayout.userPath(in: environment), isPrivate: true)
    }
    return Store.Location(path: environment.resolve(path))
  }

  /// The lists that a name stands for: one list, or all of a source. An empty name stands for all.
  package func lists(named name: String) throws -> [ConfiguredList] {
    let found = lists.filter { name.isEmpty || $0.name == name || $0.sourceName == name }
    guard !found.isEmpty || name.isEmpty || sources.contains(where: { $0.name == name }) else {
      let choices = (sources.map(\.name) + lists.map(\.name)).unique()
      throw Failure(
        .missing, "no list or source is named \(name.quoted); \(name.suggestion(from: choices))")
    }
    return found
  }

  /// What is allowed, but probably not what the user wants.
  package var advice: [String] {
    let needed = lists.reduce(0) { $0 + $1.plan.responseCount }
    let crowding = """
      the lists revalidate \(needed) responses, but limits.max_responses keeps \(limits.maxResponses); \
      raise it, or the rest are downloaded anew each time
      """
    return sources.flatMap(\.advice) + (needed > limits.maxResponses ? [crowding] : [])
  }
}
