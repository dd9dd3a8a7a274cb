import SyncCache
import SyncCore
internal import SyncSQLite

/// The file format. Readers bring their own SQLite, so nothing in it is newer than 3.31.
enum Schema {
  typealias Migration = @Sendable (Connection) throws -> Void

  /// Number n takes a database from format n to n + 1. There are `CacheLayout.format` of them.
  static let migrations: [Migration] = [
    { try $0.execute(script: Format1.script) }, migrateToFormat2, Format3.migrate,
  ]

  /// Brings the database to the last format in one transaction.
  static func migrate(
    _ db: Connection, log: WriteAheadLog, through migrations: [Migration] = migrations
  ) throws {
    guard try format(of: db) < migrations.count else { return }
    try log.transaction {
      for migration in migrations.dropFirst(try format(of: db)) { try migration(db) }
      try db.execute(script: "PRAGMA application_id = \(CacheLayout.applicationID)")
      try db.execute(script: "PRAGMA user_version = \(migrations.count)")
    }
  }

  static func needsUpgrade(_ db: Connection) throws -> Bool {
    try (1..<migrations.count).contains(format(of: db))
  }

  /// What to say when the disk has no room to upgrade a file; nil if it needs no upgrade.
  static func lackOfRoom(in db: Connection, path: String) throws -> Failure? {
    guard try needsUpgrade(db) else { return nil }
    let bytesPerEntry = 400
    let room = try (2 << 20) + db.number("SELECT count(*) FROM entry") * bytesPerEntry
    return Failure(
      .cache,
      """
      cannot upgrade \(path), since the disk is full; it is as it was. Free about \
      \(ByteCount.brief(room)), or delete it
      """)
  }

  /// Throws if a later release has written the file.
  static func checkFormat(of db: Connection, path: String) throws {
    let format = try format(of: db)
    let isKnown = try format == 0 || ((1...migrations.count).contains(format) && !db.isBlank)
    guard !isKnown else { return }
    throw Failure(
      .cache,
      """
      \(path) has format \(format), newer than this syncworker knows, and was left untouched; \
      upgrade syncworker
      """)
  }

  private static func migrateToFormat2(_ db: Connection) throws {
    try db.withFunction(Format2.identityFunction, argumentCount: 2) { arguments in
      EntryTable.identity(of: arguments.text(at: 1) ?? "", in: arguments.text(at: 0) ?? "")
    } during: {
      try db.execute(script: Format2.script)
    }
  }

  private static func format(of db: Connection) throws -> Int {
    try db.number("PRAGMA user_version")
  }
}
