import Glibc
import SyncCache
import SyncCore
import SyncSQLite

/// The open database and the files beside it. Every method needs the write lock.
final class DatabaseFile {
  /// The size of the WAL at which a commit checkpoints it. Each checkpoint waits for the disk twice.
  private static let checkpointSize = 16 << 20
  /// On a full disk even a DELETE fails. Giving up a file of this size lets pruning run.
  private static let ballastSize = 1 << 20

  /// With 4 KB pages, a body of 2 KB would take a page to itself.
  private static let pageSize = 8192
  private static let openingAttempts = 4

  let connection: Connection
  private let layout: CacheLayout
  /// As they were before the connection was opened. Afterwards, a name may already lead to another file than it has.
  private let identities: [Path.Identity?]
  private var checkpointsItself = true
  private var nextBallastAttempt = ContinuousClock.now

  /// Files that SQLite had to create are known for certain only when they are opened a second time.
  static func open(_ layout: CacheLayout, writeLock: FileLock) throws -> DatabaseFile {
    for _ in 1..<openingAttempts {
      let file = try DatabaseFile(layout, writeLock: writeLock)
      if file.isCurrent { return file }
    }
    return try DatabaseFile(layout, writeLock: writeLock)
  }

  private init(_ layout: CacheLayout, writeLock: FileLock) throws {
    self.layout = layout
    Self.removeForeignLog(layout, lastSeen: writeLock.note)
    identities = layout.sqliteFiles.map(Path.identity)
    let isNew = !Path.exists(layout.database)
    connection = try Connection(path: layout.database, .readWrite)
    if isNew { Path.handToFolderOwner(layout.database) }
    do { try Self.setUp(connection, path: layout.database) } catch let error as SQLiteError
      where error.isOutOfSpace
    {
      unlink(layout.ballast)
      try Self.setUp(connection, path: layout.database)
    }
    if writeLock.note != Self.inodes(layout) { writeLock.note = Self.inodes(layout) }
    try restoreCompanions()
  }

  /// Writes to a deleted database succeed for ever, so the names are checked before each one.
  var isCurrent: Bool {
    !identities.contains(nil) && layout.sqliteFiles.map(Path.identity) == identities
  }

  func transaction<Value>(mayDropBallast: Bool, _ body: (Connection) throws -> Value) throws
    -> Value
  {
    func attempt() throws -> Value {
      try connection.transaction {
        let value = try body(connection)
        try followCheckpointSetting()
        return value
      }
    }
    do { return try attempt() } catch let error as SQLiteError where error.isOutOfSpace {
      if mayDropBallast { unlink(layout.ballast) }
      // A log that has been checkpointed is written from its start again, in room that it already has.
      if checkpointsItself { _ = try? connection.run("PRAGMA wal_checkpoint(PASSIVE)") }
      return try attempt()
    }
  }

  /// Nothing is written, so this works on a full disk too.
  func signalChange() {
    guard File(layout.changeSignal, O_WRONLY | O_NOFOLLOW | O_NONBLOCK) == nil else { return }
    _ = File(layout.changeSignal, O_WRONLY | O_CREAT | O_EXCL)
    Path.handToFolderOwner(layout.changeSignal)
  }

  /// Returns false if a reader is in the way.
  ///
  /// The log is never left empty: a kill at the next write would leave it with only a header, on which other users'
  /// reads stall and fail. So it is restarted rather than truncated, and one tiny commit cuts it to size.
  func shrinkLog() throws -> Bool {
    guard try !connection.hasExternalCheckpoints else { return true }
    connection.waitWhenBusy(for: .milliseconds(50))
    defer { connection.waitWhenBusy(for: .seconds(5)) }
    guard try connection.int("PRAGMA wal_checkpoint(RESTART)") == 0 else {
      // Litestream holds a read transaction by design, and checkpoints by itself.
      return try connection.int(
        "SELECT count(*) FROM sqlite_master WHERE name = '_litestream_lock'") > 0
    }
    try connection.execute(script: "PRAGMA journal_size_limit = 0")
    defer { try? connection.execute(script: "PRAGMA journal_size_limit = -1") }
    try connection.run("UPDATE setting SET value = value + 1 WHERE key = 'checkpoints'")
    return true
  }

  func checkIntegrity() throws {
    let verdict = try connection.first("PRAGMA quick_check(1)") { $0.text(0) }
    if let verdict, verdict != "ok" {
      throw SQLiteError(corruption: verdict.parts("\n").last ?? verdict)
    }
  }

  /// Creates the inbox, and the ballast when there is room for it.
  func restoreCompanions() throws {
    if !Path.exists(layout.inbox) {
      try Path.createFolder(layout.inbox, mode: 0o700)
      Path.handToFolderOwner(layout.inbox)
      chmod(layout.inbox, 0o1733)
    }
    var disk = statvfs()
    guard !Path.exists(layout.ballast), .now >= nextBallastAttempt,
      statvfs(layout.folder, &disk) == 0,
      Double(disk.f_bavail) * Double(disk.f_frsize) > Double(3 * Self.ballastSize),
      let ballast = File(layout.ballast, O_WRONLY | O_CREAT | O_EXCL)
    else { return }
    if withExtendedLifetime(ballast, { posix_fallocate(ballast.descriptor, 0, Self.ballastSize) })
      != 0
    {
      // The daemon hears of this deletion, and would try again at once.
      unlink(layout.ballast)
      nextBallastAttempt = .now + .minutes(10)
    }
  }

  /// Keeps the damaged files, in place of any earlier ones, and returns the database's new name. A file that no worker
  /// has ever had open may be something else entirely, and gets a name that is never used again.
  static func moveAside(_ layout: CacheLayout, wasEverOpened: Bool) throws -> String {
    let copy =
      wasEverOpened
      ? layout.damagedCopy : CacheLayout(database: "\(layout.damagedCopy.database)-\(time(nil))")
    // The log goes first: beside a new database, it would bring the old data back.
    for (old, new) in zip(layout.sqliteFiles, copy.sqliteFiles).reversed() {
      unlink(new)
      guard rename(old, new) == 0 || errno == ENOENT else {
        throw Failure.system(.cache, "move the damaged \(old) aside")
      }
    }
    return copy.database
  }

  private func followCheckpointSetting() throws {
    guard try connection.hasExternalCheckpoints == checkpointsItself else { return }
    checkpointsItself.toggle()
    try connection.execute(
      script:
        "PRAGMA wal_autocheckpoint = \(checkpointsItself ? Self.checkpointSize / Self.pageSize : 0)"
    )
  }

  static func checkFormat(_ db: Connection, path: String) throws {
    let version = try db.int("PRAGMA user_version")
    guard try !(0...Schema.migrations.count ~= version) || (version > 0 && db.isBlank) else {
      return
    }
    throw Failure(
      .cache,
      "\(path) has format \(version), newer than this syncworker knows, and was left untouched; upgrade syncworker"
    )
  }

  private static func setUp(_ db: Connection, path: String) throws {
    let isBlank = try db.isBlank
    guard try isBlank || db.int("PRAGMA application_id") == CacheLayout.applicationID else {
      throw Failure(
        .cache, "\(path) is another program's database, and was left untouched; choose another path"
      )
    }
    try checkFormat(db, path: path)
    // A file with nothing in it has nothing to lose to a power cut.
    try db.execute(
      script: isBlank
        ? "PRAGMA synchronous = OFF; PRAGMA page_size = \(pageSize); PRAGMA auto_vacuum = INCREMENTAL"
        : "")
    // auto_vacuum takes effect only before the first table and before WAL mode, or else through a VACUUM.
    if isBlank, try db.int("PRAGMA auto_vacuum") == 0 { try db.execute(script: "VACUUM") }
    guard try db.first("PRAGMA journal_mode = WAL", read: { $0.text(0) }) == "wal" else {
      throw Failure(.cache, "\(path) is on a file system that cannot hold a write-ahead log")
    }
    try Schema.migrate(db)
    // Debian builds with secure delete, which would write as much to the log as pruning frees.
    try db.execute(
      script: "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY"
    )
    try db.execute(script: "PRAGMA wal_autocheckpoint = \(checkpointSize / pageSize)")
  }

  /// SQLite applies any log that it finds, also one that was written for the file that had this name before.
  private static func removeForeignLog(_ layout: CacheLayout, lastSeen: String) {
    let (before, now) = (lastSeen.words, inodes(layout).words)
    // An open reader would keep the index of a deleted log alive.
    if !Path.exists(layout.wal) { unlink(layout.sharedMemory) }
    guard Path.size(layout.database) == 0 || (before.first != now.first && before.last == now.last)
    else { return }
    unlink(layout.wal)
    unlink(layout.sharedMemory)
  }

  private static func inodes(_ layout: CacheLayout) -> String {
    [layout.database, layout.wal].map { String(Path.identity($0)?.inode ?? 0) }.joined(
      separator: " ")
  }
}

extension CacheLayout {
  var sqliteFiles: [String] { [database, wal, sharedMemory] }
  var ballast: String { database + "-ballast" }
  var damagedCopy: CacheLayout { CacheLayout(database: database + ".corrupt") }

  /// Whether no other user can read the database: by its own mode, or because a folder above it shuts them out.
  var isPrivate: Bool {
    let folders = Path.upwards(from: Path.real(folder) ?? folder)
    return [database, wal].allSatisfy { Path.status($0).map { $0.st_mode & 0o044 == 0 } == true }
      || folders.contains { Path.status($0).map { $0.st_mode & 0o011 == 0 } == true }
  }
}
