import Glibc
import SyncCache
import SyncCore
internal import SyncSQLite

/// The open database and the files beside it. Whatever changes them needs the write lock.
final class DatabaseFile {
  private static let openingAttempts = 4
  /// A checkpoint waits no longer than this for a reader to finish.
  private static let checkpointPatience = Duration.milliseconds(50)
  /// A checkpoint waits for the disk twice, so the log may grow by a tenth of `max_size`, within
  /// these bounds.
  private static let checkpointSizes = (256 << 10)...(4 << 20)

  /// The disk can take a log of this size while the work goes on, and the next checkpoint waits less.
  private static let leastBytesToFlushEarly = 1 << 20

  private let connection: Connection
  private let log: WriteAheadLog
  private let layout: CacheLayout
  /// As they were before the connection was opened. Afterwards, a name may already lead to another
  /// file than the connection has.
  private let identities: [Path.Identity?]
  private var ballast: Ballast
  /// Nil if another program checkpoints.
  private var checkpointSize: Int?
  private var hasIndexesForLargeCache = false

  /// Files that SQLite had to create are known for certain only when they are opened a second time.
  /// So a first attempt that creates them is never current, and leaves the schema to the next.
  static func open(
    _ layout: CacheLayout, writeLock: FileLock, beforeUpgrade: Store.Body<Void>
  ) throws -> DatabaseFile {
    var attempt = 1
    while true {
      let file = try DatabaseFile(
        layout, writeLock: writeLock, isFirstAttempt: attempt == 1, beforeUpgrade: beforeUpgrade)
      if file.isCurrent || attempt == openingAttempts { return file }
      attempt += 1
    }
  }

  private init(
    _ layout: CacheLayout, writeLock: FileLock, isFirstAttempt: Bool,
    beforeUpgrade: Store.Body<Void>
  ) throws {
    self.layout = layout
    ballast = Ballast(layout)
    layout.removeForeignLog(lastSeen: InodePair(note: writeLock.note))
    identities = layout.sqliteFiles.map(Path.identity)
    let isNew = !Path.exists(layout.database)
    connection = try Connection(path: layout.database, .readWrite)
    log = WriteAheadLog(of: connection)
    if isNew { Path.handToFolderOwner(layout.database) }
    var isUpgraded = false
    func setUp() throws {
      isUpgraded = try connection.setUpCache(
        at: layout.database, log: log, staysBlank: isNew && isFirstAttempt,
        beforeUpgrade: beforeUpgrade)
    }
    do {
      try setUp()
    } catch let error as SQLiteError where error.isOutOfSpace {
      ballast.shrink(to: 0)
      do {
        try setUp()
      } catch let error as SQLiteError where error.isFull {
        throw try connection.lackOfRoomForUpgrade(path: layout.database) ?? error
      }
    }
    // On a full disk, this is left to the next pruning.
    if isUpgraded { try? dropOldPages() }
    let note = InodePair(layout).note
    if writeLock.note != note { writeLock.note = note }
    try restoreCompanions()
  }

  var tables: Tables { Tables(db: connection) }

  /// Writes to a deleted database succeed for ever, so the names are checked before each one.
  var isCurrent: Bool {
    !identities.contains(nil) && layout.sqliteFiles.map(Path.identity) == identities
  }

  var lacksCompanions: Bool { !Path.exists(layout.inbox) || ballast.canBeRestored }

  /// Creates the inbox, and the ballast when there is room for it.
  func restoreCompanions() throws {
    if !Path.exists(layout.inbox) {
      try Path.createFolder(layout.inbox, mode: 0o700)
      Path.handToFolderOwner(layout.inbox)
      chmod(layout.inbox, layout.isClosed ? Inbox.folderMode & ~S_IRWXO : Inbox.folderMode)
    }
    ballast.restore()
  }

  func snapshot<Value>(_ body: (Tables) throws -> Value) throws -> Value {
    try connection.snapshot { try body(tables) }
  }

  /// Work that makes room may use up the ballast's reserve.
  func transaction<Value>(makesRoom: Bool, _ body: (Tables) throws -> Value) throws -> Value {
    try transactionUnseenByReaders(makesRoom: makesRoom) { tables in
      let changesBefore = connection.totalChanges
      let value = try body(tables)
      if connection.totalChanges != changesBefore { try tables.settings.countChange() }
      return value
    }
  }

  /// For what is in no list and no entry. Readers keep those that they hold in memory.
  func transactionUnseenByReaders<Value>(
    makesRoom: Bool, _ body: (Tables) throws -> Value
  ) throws -> Value {
    let reserve = makesRoom ? 0 : Ballast.reserve
    do {
      return try commit(keeping: reserve, body)
    } catch let error as SQLiteError where error.isOutOfSpace {
      ballast.shrink(to: reserve)
      // A log that has been checkpointed is written from its start again, in room that it already
      // has. If the checkpoint fails too, the next attempt reports the lack of room.
      if checkpointSize != nil { _ = try? log.checkpoint() }
    }
    do {
      return try commit(keeping: reserve, body)
    } catch let error as SQLiteError where error.isOutOfSpace {
      // The log may have taken room that the database needs.
      guard (try? shrinkLog()) == true else { throw error }
      return try commit(keeping: reserve, body)
    }
  }

  /// Returns false if a reader is in the way.
  ///
  /// The log is never left empty: a kill at the next write would leave it with only a header, on
  /// which other users' reads stall and fail. So it is restarted rather than truncated, and one
  /// tiny commit cuts it to size.
  func shrinkLog() throws -> Bool {
    guard try !tables.settings.hasExternalCheckpoints else { return true }
    ballast.shrink(to: Ballast.reserve)
    // Litestream holds a read transaction by design, and checkpoints by itself.
    guard try log.prepareRestart(within: Self.checkpointPatience) else {
      return try isUnderLitestream
    }
    try connection.execute(script: "PRAGMA journal_size_limit = 0")
    let commit = Result { try log.transaction(tables.settings.countCheckpoint) }
    try connection.execute(script: "PRAGMA journal_size_limit = -1")
    try commit.get()
    return true
  }

  /// Writes the file anew, without its free pages.
  func rewrite() throws {
    try log.vacuum()
  }

  func checkIntegrity() throws {
    // The connection's own memory would hide damage on the disk.
    try connection.execute(script: "PRAGMA shrink_memory")
    guard let verdict = try connection.text("PRAGMA quick_check(1)"), verdict != "ok" else {
      return
    }
    throw SQLiteError(corruption: verdict.parts("\n").last ?? verdict)
  }

  /// Empties the search index, to be made anew from the entries. Returns whether the file is sound
  /// without it.
  func isSoundWithoutSearchIndex() throws -> Bool {
    do {
      try transaction(makesRoom: true) { tables in
        try tables.searchIndex.restart()
        try tables.settings.schedulePruning()
        try checkIntegrity()
      }
      return true
    } catch let error as SQLiteError where error.isCorruption {
      return false
    }
  }

  /// Free pages and the log hold what an earlier format has stored.
  private func dropOldPages() throws {
    try log.transaction { try connection.execute(script: "PRAGMA incremental_vacuum") }
    _ = try shrinkLog()
  }

  private var isUnderLitestream: Bool {
    get throws {
      try connection.exists("SELECT 1 FROM sqlite_master WHERE name = '_litestream_lock'")
    }
  }

  private func commit<Value>(keeping reserve: Int, _ body: (Tables) throws -> Value) throws -> Value
  {
    let changesBefore = connection.totalChanges
    var isIndexed = hasIndexesForLargeCache
    let value = try log.transaction {
      let value = try body(tables)
      checkpointSize = try wantedCheckpointSize()
      guard connection.totalChanges != changesBefore else { return value }
      try tables.searchIndex.catchUp()
      if !isIndexed, reserve > 0 { isIndexed = try tables.entries.indexIfLarge() }
      let growth = try tables.space.fileBytes() - Path.size(layout.database)
      if growth > 0 { try ballast.grow(to: reserve + growth) }
      return value
    }
    hasIndexesForLargeCache = isIndexed
    if connection.totalChanges != changesBefore { layout.signalChange() }
    // Releasing pages fills the log too, although it changes no row.
    if let checkpointSize, log.pageCount * Connection.pageSize >= checkpointSize {
      // The commit stands whatever comes of this, and the next one tries again.
      _ = try? log.checkpoint()
    } else if log.pageCount * Connection.pageSize >= Self.leastBytesToFlushEarly {
      File(layout.wal, O_RDONLY)?.startFlushing()
    }
    return value
  }

  private func wantedCheckpointSize() throws -> Int? {
    guard try !tables.settings.hasExternalCheckpoints else { return nil }
    let share = try tables.settings.maxSize / 10
    return min(max(share, Self.checkpointSizes.lowerBound), Self.checkpointSizes.upperBound)
  }
}
