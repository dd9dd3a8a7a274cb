import Glibc
import SyncCache
import SyncCore
import SyncSQLite

/// The one way to write the cache. Writes are serial, across threads and across processes.
///
/// A file that turns out damaged, deleted or replaced is dealt with here, and the work is then done on the new one.
package final class Store: Sendable {
  package struct Location: Sendable, Equatable {
    package let path: String
    /// Whether a folder that has to be created is for this user alone.
    package let isPrivate: Bool

    package init(path: String, isPrivate: Bool = false) {
      (self.path, self.isPrivate) = (path, isPrivate)
    }

    package func createFolder() throws {
      try Path.createFolder(Path.folder(of: path), mode: isPrivate ? 0o700 : 0o777)
    }
  }

  private struct State {
    var file: DatabaseFile?
    var generation = 0
    var preparation: (@Sendable (Connection) throws -> Void)?
    var isWALPinned = false
    /// SQLite before 3.51.3 can corrupt a WAL database when two connections write or checkpoint at the same instant.
    let writeLock: FileLock
  }

  private static let lockPatience = Duration.seconds(30)
  private static let attemptLimit = 8

  package let layout: CacheLayout
  package let clock: WallClock
  let log: Log
  private let location: Location
  private let state: Locked<State>

  package init(_ location: Location, clock: WallClock, log: Log) throws {
    (self.location, self.clock, self.log) = (location, clock, log)
    layout = CacheLayout(database: location.path)
    state = Locked(State(writeLock: FileLock(path: layout.database + "-write-lock")))
    try exclusively { _ in }
  }

  /// Grows each time that the file is opened anew.
  package var generation: Int { state.withLock { $0.generation } }

  /// Sets what is written to a file each time that it is opened anew.
  func prepareNewFiles(with preparation: @escaping @Sendable (Connection) throws -> Void) {
    state.withLock { $0.preparation = preparation }
  }

  package func read<Value>(_ body: (Connection) throws -> Value) throws -> Value {
    let result = try state.withLock { state -> Value? in
      guard let file = state.file else { return nil }
      do { return try body(file.connection) } catch let error as SQLiteError {
        if error.isCorruption { return nil }
        throw Failure(.cache, "cannot read \(layout.database): \(error)")
      }
    }
    return try result ?? exclusively { try body($0.connection) }
  }

  /// Commits all that `body` writes or none of it, and wakes the readers. `body` may run more than once.
  /// Work that makes room may use up the ballast when the disk is full.
  @discardableResult
  package func write<Value>(makesRoom: Bool = false, _ body: (Connection) throws -> Value) throws
    -> Value
  {
    try exclusively { file in
      let changes = file.connection.totalChanges
      let value = try file.transaction(mayDropBallast: makesRoom, body)
      if file.connection.totalChanges != changes { file.signalChange() }
      return value
    }
  }

  /// Makes sure that the files on disk are still the ones that are open. `thoroughly` also looks for damage.
  package func verify(thoroughly: Bool = false) throws {
    // A connection's own memory would hide damage on the disk.
    if thoroughly { try read { try $0.execute(script: "PRAGMA shrink_memory") } }
    try exclusively { file in
      try DatabaseFile.checkFormat(file.connection, path: layout.database)
      try file.restoreCompanions()
      if thoroughly { try file.checkIntegrity() }
    }
  }

  /// Moves the WAL into the database and shrinks it, if it is over `size`.
  package func shrinkLog(over size: Int) throws {
    guard Path.size(layout.wal) > size else { return }
    let isPinned = try exclusively { try !$0.shrinkLog() }
    // A short read may be in the way at any time. Only a log that has grown large is worth a warning, and only once.
    let isLarge = isPinned && Path.size(layout.wal) > 4 << 20
    let isNews = state.withLock { state in
      defer { state.isWALPinned = isLarge }
      return isLarge && !state.isWALPinned
    }
    guard isNews else { return }
    log.warning(
      """
      a reader is holding a transaction open, so \(layout.wal) has grown to \(ByteCount.brief(Path.size(layout.wal))); \
      it shrinks once that reader lets go
      """)
  }

  /// Leaves a small WAL behind, since with no worker running each new reader has to scan it.
  package func close() {
    try? shrinkLog(over: 40_000)
    state.withLock { $0.file = nil }
  }

  /// Work that fails because its files are being deleted, as by `rm -r`, is done again on new ones.
  private func exclusively<Value>(_ body: (DatabaseFile) throws -> Value) throws -> Value {
    try state.withLock { state in
      for _ in 1..<Self.attemptLimit {
        do {
          return try attempt(body, &state)
        } catch let failure as Failure where failure.kind == .cache {
          guard hasLostFiles(state) else { throw failure }
        }
      }
      return try attempt(body, &state)
    }
  }

  private func attempt<Value>(_ body: (DatabaseFile) throws -> Value, _ state: inout State) throws
    -> Value
  {
    try lock(state.writeLock)
    defer { state.writeLock.release() }
    do {
      do { return try body(try file(&state)) } catch let error as SQLiteError
        where error.isCorruption
      {
        state.file = nil
        let copy = try DatabaseFile.moveAside(layout, wasEverOpened: !state.writeLock.note.isEmpty)
        log.warning(
          "\(layout.database) is damaged (\(error)); moved it to \(copy), and started a new cache")
        return try body(try file(&state))
      }
    } catch let error as SQLiteError {
      throw Failure(.cache, "cannot write \(layout.database): \(error)")
    }
  }

  private func hasLostFiles(_ state: State) -> Bool {
    if let file = state.file { return !file.isCurrent }
    return !layout.sqliteFiles.allSatisfy(Path.exists)
  }

  private func file(_ state: inout State) throws -> DatabaseFile {
    if let file = state.file {
      if file.isCurrent { return file }
      state.file = nil
      log.warning("\(layout.database) was deleted or replaced; opening it anew")
    }
    let file = try DatabaseFile.open(layout, writeLock: state.writeLock)
    if let preparation = state.preparation {
      try file.transaction(mayDropBallast: true, preparation)
    }
    file.signalChange()
    state.generation += 1
    state.file = file
    return file
  }

  private func lock(_ lock: FileLock) throws {
    try location.createFolder()
    var deadline: ContinuousClock.Instant?
    while try !lock.acquire() {
      deadline = deadline ?? .now + Self.lockPatience
      guard let deadline, .now < deadline else {
        throw Failure(
          .cache, "another process has held \(lock.path) for \(Self.lockPatience.brief)")
      }
      usleep(1000)
    }
  }
}
