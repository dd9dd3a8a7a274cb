import SyncCache
import SyncCore
internal import SyncSQLite

extension Connection {
  /// With 4 KB pages, a body of 2 KB would take a page to itself.
  static let pageSize = 8192

  /// Makes or upgrades the cache, and leaves any other database untouched. Returns whether it has
  /// upgraded one. `staysBlank` is for a connection that is only to create the files.
  func setUpCache(
    at path: String, log: WriteAheadLog, staysBlank: Bool, beforeUpgrade: Store.Body<Void>
  ) throws
    -> Bool
  {
    try SearchIndex.prepare(self)
    try teachLetterCase()
    let isBlank = try isBlank
    guard try isBlank || isSyncworkerCache else {
      throw Failure(
        .cache,
        "\(path) is another program's database, and was left untouched; choose another path")
    }
    try checkFormat(path: path)
    let needsUpgrade = try needsUpgrade
    if needsUpgrade { try beforeUpgrade(Tables(db: self)) }
    if isBlank { try prepareBlankFile() }
    guard try text("PRAGMA journal_mode = WAL") == "wal" else {
      throw Failure(.cache, "\(path) is on a file system that cannot hold a write-ahead log")
    }
    // Asking again is a read, for which SQLite creates `-wal` and `-shm`.
    if staysBlank, try self.isBlank { return false }
    // An upgrade takes secrets out, which must not linger in the pages that it frees.
    if needsUpgrade { try execute(script: "PRAGMA secure_delete = ON") }
    if isBlank || needsUpgrade { try log.transaction(bringToPresentFormat) }
    try execute(script: "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY")
    // Debian builds with secure delete, which would write as much to the log as pruning frees.
    try execute(script: "PRAGMA secure_delete = FAST")
    return needsUpgrade
  }

  /// Throws if a later release has written the file.
  func checkFormat(path: String) throws {
    let format = try format
    let isKnown = try format == 0 || ((1...CacheLayout.format).contains(format) && !isBlank)
    guard !isKnown else { return }
    throw Failure(
      .cache,
      """
      \(path) has format \(format), newer than this syncworker knows, and was left untouched; \
      upgrade syncworker
      """)
  }

  /// What to say when the disk has no room to upgrade a file; nil if it needs no upgrade.
  func lackOfRoomForUpgrade(path: String) throws -> Failure? {
    guard try needsUpgrade else { return nil }
    let room = try usedBytes() + (2 << 20)
    return Failure(
      .cache,
      """
      cannot upgrade \(path), since the disk is full; it is as it was. Free about \
      \(ByteCount.brief(room)), or delete it
      """)
  }

  private var needsUpgrade: Bool {
    get throws { try (1..<CacheLayout.format).contains(format) }
  }

  private func bringToPresentFormat() throws {
    if try needsUpgrade {
      try Migration(db: self).run(from: format)
    } else {
      try execute(script: Schema.script + Schema.firstRows)
    }
    try execute(script: "PRAGMA application_id = \(CacheLayout.applicationID)")
    try execute(script: "PRAGMA user_version = \(CacheLayout.format)")
  }

  private func prepareBlankFile() throws {
    // A file with nothing in it has nothing to lose to a power cut.
    try execute(script: "PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY")
    try execute(script: "PRAGMA page_size = \(Self.pageSize); PRAGMA auto_vacuum = INCREMENTAL")
    // That takes effect only before the first table and before WAL mode, or else through a VACUUM.
    if try number("PRAGMA auto_vacuum") == 0 { try execute(script: "VACUUM") }
  }
}
