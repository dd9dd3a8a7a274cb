import Glibc
import SyncCore
import SyncSQLite

/// A read-only connection that follows its path while workers start, stop, rebuild the file or rename a copy over it.
final class ReadOnlyFile {
  /// What must stay as it is for an open connection to remain good.
  private enum Footing: Equatable {
    case live(database: Path.Identity, sharedMemory: Path.Identity?)
    /// There is no log: this is a snapshot, or a cache whose `-wal` and `-shm` another program has removed. It is
    /// opened as immutable, since SQLite would otherwise create those files as this user and lock the worker out.
    case alone(database: Path.Identity, changedAt: [Int])
  }

  let path: String
  /// Differs after any commit, and after a change of file.
  private(set) var version = (opening: 0, data: 0)
  private(set) var instance = ""
  private var layout: CacheLayout
  private var sharedMemoryPath: String
  private var open: (connection: Connection, footing: Footing)?

  init(path: String) {
    self.path = path
    layout = CacheLayout(database: path)
    sharedMemoryPath = layout.sharedMemory
  }

  /// Runs `body`, perhaps more than once. Nil if there is no cache yet.
  func read<Value>(_ body: (Connection) throws -> Value?) throws -> Value? {
    var deadline: ContinuousClock.Instant?
    while true {
      var footing: Footing?
      do {
        guard let connection = try connect(&footing) else { return nil }
        let value = try body(connection)
        if case .live = footing { return value }
        if try presentFooting() == footing { return value }
      } catch let error as SQLiteError {
        open = nil
        deadline = deadline ?? .now + .seconds(2)
        let mayPass =
          try error.isPassing || presentFooting() != footing || (error.isCannotOpen && isReadable)
        guard mayPass, let deadline, .now < deadline else { throw explain(error) }
        usleep(1000)
      }
    }
  }

  /// The next read opens the file again.
  func close() { open = nil }

  /// Brings `version` up to date.
  func checkVersion(_ connection: Connection) throws {
    version.data = try connection.int("PRAGMA data_version")
  }

  private var isReadable: Bool {
    [path, layout.wal, sharedMemoryPath].allSatisfy { (file: String) in
      access(file, R_OK) == 0 || errno == ENOENT
    }
  }

  private func connect(_ footing: inout Footing?) throws -> Connection? {
    footing = try presentFooting()
    if let open, open.footing == footing { return open.connection }
    open = nil
    layout = CacheLayout(database: path)
    sharedMemoryPath = layout.sharedMemory
    footing = try presentFooting()
    guard let footing else { return nil }
    let access: Connection.Access = if case .live = footing { .readOnly } else { .immutable }
    let connection = try Connection(path: path, access)
    let isReady = try connection.snapshot {
      if try connection.int("PRAGMA application_id") == CacheLayout.applicationID { return true }
      guard try connection.isBlank else {
        throw CacheError(.unreadable, "\(path) is not a syncworker cache")
      }
      return false
    }
    guard isReady else { return nil }
    instance = try connection.setting("instance") { $0.text(0) } ?? ""
    version.opening += 1
    open = (connection, footing)
    return connection
  }

  private func presentFooting() throws -> Footing? {
    guard let status = Path.status(path) else {
      if errno == ENOENT { return nil }
      throw CacheError(.unreadable, Failure.system(.cache, "open \(path)").description)
    }
    guard status.st_mode & S_IFMT == S_IFREG else {
      throw CacheError(.unreadable, "\(path) is not a file")
    }
    let sharedMemory = Path.identity(sharedMemoryPath)
    guard sharedMemory != nil || Path.size(layout.wal) > 0 else {
      return .alone(
        database: Path.Identity(status), changedAt: [status.st_mtim.tv_sec, status.st_mtim.tv_nsec])
    }
    return .live(database: Path.Identity(status), sharedMemory: sharedMemory)
  }

  private func explain(_ error: SQLiteError) -> CacheError {
    guard error.isCorruption else {
      return CacheError(.unreadable, "cannot read \(path): \(error)")
    }
    return CacheError(
      .damaged, "\(path) is damaged (\(error)); the worker rebuilds it when it next runs")
  }
}
