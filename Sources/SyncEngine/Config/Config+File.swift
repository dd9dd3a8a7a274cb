import Glibc
import SyncCore

extension Config {
  /// Reads the first config that there is, or else gives the built-in one.
  package static func load(
    _ given: String?, environment: Environment, readsSources: Bool = true
  ) throws -> Config {
    guard let name = given ?? environment["SYNCWORKER_CONFIG"] ?? usualFile(in: environment) else {
      var builtIn = try Config("{}", path: nil, environment: environment)
      builtIn.isBuiltIn = true
      return builtIn
    }
    let path = environment.resolve(name)
    let text = try File.readText(userFile: path)
    // A pipe is not there to be read again, so it cannot own a cache.
    let isLasting = Path.status(path)?.isRegularFile == true && !path.hasPrefix("/dev/std")
    do {
      return try Config(
        text, path: isLasting ? path : nil, environment: environment, readsSources: readsSources)
    } catch {
      throw Failure(.usage, "\(name): \(error)")
    }
  }

  /// Throws if the defaults would be used although the working folder has a config. That one is never
  /// read unasked, since anyone may have put it there, and a config can send a user's files away.
  package func checkIsNotMistakenForLocalFile() throws {
    guard isBuiltIn, Path.exists("config.json") else { return }
    throw Failure(
      .usage,
      """
      the config.json in the working folder is not read by itself; pass --config config.json, or \
      move it to ~/.config/syncworker/
      """)
  }

  /// Throws if another config fills the cache, or one that is missing now: a run with the wrong
  /// config must not hide the lists that cron keeps.
  package func checkOwnership(of database: String, owner: String?) throws {
    guard let owner else { return }
    let isOwnerThere = Path.exists(owner) || errno == EACCES
    let isOwner = path.map { Path.identity($0) == Path.identity(owner) } ?? false
    if isBuiltIn, !isOwnerThere {
      throw Failure(
        .usage,
        """
        \(database) is filled by \(owner), which is missing; put it back, pass --config, or empty \
        the cache with `syncworker clear`
        """)
    }
    guard isOwnerThere, !isOwner else { return }
    throw Failure(
      .usage,
      """
      \(database) is filled by \(owner), but this run uses \(path ?? "no config file"); \
      pass that config or another --database, or empty the cache with `syncworker clear`
      """)
  }

  private static func usualFile(in environment: Environment) -> String? {
    let userFolder = environment["XDG_CONFIG_HOME"] ?? Path.join(environment.home, ".config")
    let candidates = [
      Path.join(userFolder, "syncworker/config.json"),
      "/etc/syncworker/config.json",
    ]
    return candidates.first(where: Path.exists)
  }
}
