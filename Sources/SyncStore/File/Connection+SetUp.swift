import SyncCache
import SyncCore
internal import SyncSQLite

extension Connection {
  /// With 4 KB pages, a body of 2 KB would take a page to itself.
  static let pageSize = 8192

  /// Makes or upgrades the cache, and leaves any other database untouched. Returns whether it has
  /// upgraded one.
  func setUpCache(at path: String, log: WriteAheadLog, beforeUpgrade: Store.Body<Void>) throws
    -> Bool
  {
    let isBlank = try isBlank
    guard try isBlank || isSyncworkerCache else {
      throw Failure(
        .cache,
        "\(path) is another program's database, and was left untouched; choose another path")
    }
    try Schema.checkFormat(of: self, path: path)
    let needsUpgrade = try Schema.needsUpgrade(self)
    if needsUpgrade { try beforeUpgrade(Tables(db: self)) }
    if isBlank { try prepareBlankFile() }
    guard try text("PRAGMA journal_mode = WAL") == "wal" else {
      throw Failure(.cache, "\(path) is on a file system that cannot hold a write-ahead log")
    }
    // An upgrade takes secrets out, which must not linger in the pages that it frees.
    if needsUpgrade { try execute(script: "PRAGMA secure_delete = ON") }
    try Schema.migrate(self, log: log)
    try execute(script: "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY")
    // Debian builds with secure delete, which would write as much to the log as pruning frees.
    try execute(script: "PRAGMA secure_delete = FAST")
    return needsUpgrade
  }

  private func prepareBlankFile() throws {
    // A file with nothing in it has nothing to lose to a power cut.
    try execute(script: "PRAGMA synchronous = OFF")
    try execute(script: "PRAGMA page_size = \(Self.pageSize); PRAGMA auto_vacuum = INCREMENTAL")
    // That takes effect only before the first table and before WAL mode, or else through a VACUUM.
    if try number("PRAGMA auto_vacuum") == 0 { try execute(script: "VACUUM") }
  }
}
