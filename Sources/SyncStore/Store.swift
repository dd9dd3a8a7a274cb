import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// The one way to write the cache. It works on a thread of its own, and its writes are serial
/// across processes too.
///
/// A file that turns out damaged, deleted or replaced is dealt with here, and the work is then
/// done on the new one. So the body of a read or a write may run more than once.
package actor Store {
  package typealias Body<Value> = @Sendable (Tables) throws -> Value

  private static let lockPatience = Duration.seconds(30)
  private static let longestPauseForLock = Duration.milliseconds(16)
  /// How often work is tried while its files are being deleted, as by `rm -r`.
  private static let attemptLimit = 8

  package nonisolated let layout: CacheLayout
  /// Grows each time that the file is opened anew.
  package private(set) var openingCount = 0

  let log: Log
  var hasWarnedOfPinnedLog = false
  var stride = Stride()
  var lastRest = ContinuousClock.now
  var location: StoreLocation
  private let queue = WorkQueue(name: "store")
  /// Covers the files beside the database too, and is waited for without blocking a thread.
  private let writeLock: FileLock
  private let beforeUpgrade: Body<Void>
  private var file: DatabaseFile?
  private var preparation: Body<Void>?
  private var makeRoom: (@Sendable (_ bytes: Int) async throws -> Void)?

  package nonisolated var unownedExecutor: UnownedSerialExecutor { queue.asUnownedSerialExecutor() }

  /// Opens the cache, and makes or upgrades it if need be. `beforeUpgrade` may read the settings of
  /// the old file, and throw to leave it as it is.
  package init(
    _ location: StoreLocation, log: Log, beforeUpgrade: @escaping Body<Void> = { _ in }
  ) async throws {
    self.beforeUpgrade = beforeUpgrade
    self.location = location
    self.log = log
    layout = CacheLayout(database: location.path)
    writeLock = FileLock(path: layout.writeLock)
    try await exclusively { _ in }
  }

  /// Makes SQLite a little faster. Only a program may call this, before its first connection.
  package static func prepareProcess() {
    Connection.disableMemoryStatistics()
  }

  /// Sets what is written to a file each time that it is opened anew.
  package func prepareNewFiles(with preparation: @escaping Body<Void>) {
    self.preparation = preparation
  }

  /// Sets what is called before a write that adds some bytes.
  package func makeRoom(with makeRoom: @escaping @Sendable (_ bytes: Int) async throws -> Void) {
    self.makeRoom = makeRoom
  }

  /// This takes no lock, so it goes on while a write waits for another process.
  package func read<Value: Sendable>(_ body: Body<Value>) async throws -> Value {
    if let file {
      do {
        return try file.snapshot(body)
      } catch let error as SQLiteError {
        guard error.isCorruption else {
          throw Failure(.cache, "cannot read \(layout.database): \(error)")
        }
      }
    }
    return try await exclusively { try body($0.tables) }
  }

  /// Commits all that `body` writes or none of it, and wakes the readers.
  ///
  /// Work that makes room may use up the ballast when the disk is full.
  @discardableResult
  package func write<Value: Sendable>(
    makesRoom: Bool = false, adding bytes: Int = 0, _ body: Body<Value>
  ) async throws -> Value {
    if bytes > 0 { try await makeRoom?(bytes) }
    return try await exclusively { try $0.transaction(makesRoom: makesRoom, body) }
  }

  /// Counts readers' hits and misses, and moves what they have read to the back of the order of
  /// eviction.
  package func record(_ reports: [ReadReport], at now: Date) async throws {
    try await exclusively { file in
      try file.transactionUnseenByReaders(makesRoom: false) { tables in
        for report in reports {
          var activity = Status.Activity()
          activity.hits = report.hits
          activity.misses = report.misses
          try tables.activity.add(activity, at: now)
          try tables.entries.markUsed(by: report, at: now)
        }
      }
    }
  }

  /// Makes sure that the files on disk are still the ones that are open, and are all there.
  package func checkFiles() async throws {
    let isInOrder = file?.isCurrent == true && file?.lacksCompanions == false
    if !isInOrder {
      try await exclusively { try $0.restoreCompanions() }
    }
    try await read { [layout] in try $0.db.checkFormat(path: layout.database) }
  }

  /// Reads the whole file, and starts a new one if it is damaged.
  package func checkIntegrity() async throws {
    try await exclusively { try $0.checkIntegrity() }
  }

  /// A later read or write opens the file again.
  package func close() async {
    do {
      try await shrinkLog(over: .usual)
    } catch {
      log.debug("the log was left as it is: \(error)")
    }
    // The next run may need the ballast as much as this one has.
    if let file, file.isCurrent, file.lacksCompanions { try? await checkFiles() }
    file = nil
  }

  /// Runs `body` under the write lock. While another process has that, the task is suspended, also
  /// if it is cancelled: a job that is stopping still has answers, pauses and refunds to write.
  func exclusively<Value>(_ body: (DatabaseFile) throws -> Value) async throws -> Value {
    let deadline = ContinuousClock.now + Self.lockPatience
    var pause = Duration.milliseconds(1)
    var attemptsLeft = Self.attemptLimit
    while true {
      do {
        try location.createFolder()
        if try writeLock.acquire() {
          defer { writeLock.release() }
          return try rebuildingIfDamaged(body)
        }
      } catch let failure as Failure where failure.kind == .cache {
        attemptsLeft -= 1
        guard attemptsLeft > 0, hasLostFiles else { throw failure }
        continue
      }
      guard .now < deadline else {
        throw Failure(
          .cache, "another process has held \(writeLock.path) for \(Self.lockPatience.brief)")
      }
      await Alarm.sleepEvenIfCancelled(for: pause)
      pause = min(pause * 2, Self.longestPauseForLock)
    }
  }

  /// Each remedy is tried only if the milder one before it has not helped.
  private func rebuildingIfDamaged<Value>(_ body: (DatabaseFile) throws -> Value) throws -> Value {
    var remedies = [forgetConnection, restartSearchIndex, moveFileAside][...]
    do {
      while true {
        do {
          return try body(try currentFile())
        } catch let damage as SQLiteError where damage.isCorruption {
          guard let remedy = remedies.popFirst() else { throw damage }
          try remedy(damage)
        }
      }
    } catch let error as SQLiteError {
      throw Failure(.cache, "cannot write \(layout.database): \(error)")
    }
  }

  /// What a connection remembers can be at fault. Since SQLite 3.44, a check finds the search index
  /// "malformed" once another process has merged it.
  private func forgetConnection(after damage: SQLiteError) {
    file = nil
    log.debug("\(layout.database) seems damaged (\(damage)); asking a fresh connection")
  }

  private func restartSearchIndex(after damage: SQLiteError) throws {
    guard try file?.isSoundWithoutSearchIndex() == true else { return }
    log.warning("the search index of \(layout.database) is damaged (\(damage)); making it anew")
  }

  private func moveFileAside(after damage: SQLiteError) throws {
    file = nil
    let copy = try layout.moveDamagedFilesAside(wereEverOpened: !writeLock.note.isEmpty)
    log.warning(
      "\(layout.database) is damaged (\(damage)); moved it to \(copy), and started a new cache")
  }

  private var hasLostFiles: Bool {
    if let file { return !file.isCurrent }
    return !layout.sqliteFiles.allSatisfy(Path.exists)
  }

  private func currentFile() throws -> DatabaseFile {
    if let file, file.isCurrent { return file }
    if file != nil {
      file = nil
      log.warning("\(layout.database) was deleted or replaced; opening it anew")
    }
    if location.isClosed { layout.createClosedFileIfMissing() }
    let opened = try DatabaseFile.open(layout, writeLock: writeLock, beforeUpgrade: beforeUpgrade)
    if let preparation { try opened.transaction(makesRoom: true, preparation) }
    layout.signalChange()
    if location.isClosed, openingCount > 0 { try layout.closeToOthers() }
    openingCount += 1
    file = opened
    return opened
  }
}
