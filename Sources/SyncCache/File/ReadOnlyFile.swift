import Glibc
import SyncCore
import SyncSQLite

/// A read-only connection that follows its path while workers start, stop, rebuild the file or
/// rename a copy over it.
final class ReadOnlyFile {
  /// What must stay as it is for an open connection to remain good.
  private enum FileState: Equatable {
    case live(database: Path.Identity, sharedMemory: Path.Identity?)
    /// This is a snapshot, or a cache whose `-wal` and `-shm` another program has removed. It is
    /// opened as immutable, since SQLite would otherwise create those files as this user and lock
    /// the worker out.
    case withoutLog(database: Path.Identity, modified: ModificationTime)

    var isLive: Bool {
      if case .live = self { true } else { false }
    }
  }

  private struct OpenFile {
    let connection: Connection
    let state: FileState
    let format: Int
    /// As they were at the last look.
    var dataVersion: Int?
    var changeCount = 0
  }

  private static let dataVersion: SQL = "PRAGMA data_version"
  private static let patience = Duration.seconds(2)
  private static let microsecondsBetweenAttempts: UInt32 = 1000

  let path: String
  private(set) var instance = ""
  private var openingCount = 0
  private var layout: CacheLayout
  private var open: OpenFile?

  init(path: String) {
    self.path = path
    layout = CacheLayout(database: path)
  }

  /// Runs `body`, perhaps more than once. Nil if there is no cache yet.
  func read<Value>(
    inAnyFormat: Bool = false, _ body: (Connection) throws -> Value?
  ) throws -> Value? {
    var firstFailure: ContinuousClock.Instant?
    while true {
      guard let state = try stateToRead() else { return nil }
      let isFresh = open == nil
      do {
        guard let connection = try open?.connection ?? connect(in: state) else { return nil }
        if !inAnyFormat { try checkFormat() }
        let value = try body(connection)
        // Without a log there are no locks, so a change during the read shows only afterwards.
        if try state.isLive || presentState() == state { return value }
      } catch let error as SQLiteError {
        close()
        // The file may have been upgraded, or what the connection remembers may be at fault.
        guard isFresh else { continue }
        let since = firstFailure ?? .now
        firstFailure = since
        guard try mayPass(error, in: state), since.duration(to: .now) < Self.patience else {
          throw explain(error)
        }
        usleep(Self.microsecondsBetweenAttempts)
      }
    }
  }

  /// The next read opens the file again.
  func close() {
    open = nil
  }

  /// SQLite's own version is cheaper to ask for, but changes with every commit.
  func version(through connection: Connection) throws -> FileVersion {
    let dataVersion = try connection.number(Self.dataVersion)
    if dataVersion != open?.dataVersion {
      open?.changeCount = try connection.changeCount()
      open?.dataVersion = dataVersion
    }
    return FileVersion(openingCount: openingCount, changeCount: open?.changeCount ?? 0)
  }

  /// Closes a connection that no longer fits the files. Nil if there is no database.
  private func stateToRead() throws -> FileState? {
    if let open, try open.state == presentState() { return open.state }
    close()
    // A symbolic link may lead elsewhere by now.
    layout = CacheLayout(database: path)
    return try presentState()
  }

  /// Nil if the worker has not set the file up yet.
  private func connect(in state: FileState) throws -> Connection? {
    let connection = try Connection(path: path, state.isLive ? .readOnly : .immutable)
    let isReady = try connection.snapshot {
      if try connection.isSyncworkerCache { return true }
      if try connection.isBlank { return false }
      throw CacheError(.unreadable, "\(path) is not a syncworker cache")
    }
    guard isReady else { return nil }
    instance = try connection.instanceName() ?? ""
    openingCount += 1
    open = OpenFile(connection: connection, state: state, format: try connection.format)
    return connection
  }

  /// Closes a file of another format, so that the next read sees an upgrade.
  private func checkFormat() throws {
    guard let format = open?.format, format != CacheLayout.format else { return }
    close()
    let remedy =
      format < CacheLayout.format
      ? "an earlier release's; restart the worker, or run `syncworker once`, to upgrade it"
      : "a later release's; upgrade syncworker, and rebuild any program that uses its library"
    throw CacheError(.unreadable, "\(path) has format \(format), \(remedy)")
  }

  private func presentState() throws -> FileState? {
    guard let status = Path.status(path) else {
      if errno == ENOENT { return nil }
      throw CacheError(.unreadable, Failure.system(.cache, "open \(path)").description)
    }
    guard status.isRegularFile else { throw CacheError(.unreadable, "\(path) is not a file") }
    let database = Path.Identity(status)
    let sharedMemory = Path.identity(layout.sharedMemory)
    let hasLog = sharedMemory != nil || Path.size(layout.wal) > 0
    guard hasLog else { return .withoutLog(database: database, modified: status.modificationTime) }
    return .live(database: database, sharedMemory: sharedMemory)
  }

  private func mayPass(_ error: SQLiteError, in state: FileState) throws -> Bool {
    if try error.isPassing || presentState() != state { return true }
    return error.isCannotOpen && mayReadAllFiles
  }

  private var mayReadAllFiles: Bool {
    [path, layout.wal, layout.sharedMemory].allSatisfy { (file: String) in
      access(file, R_OK) == 0 || errno == ENOENT
    }
  }

  private func explain(_ error: SQLiteError) -> CacheError {
    if access(path, R_OK) != 0, errno == EACCES, let status = Path.status(path) {
      let group = getgrgid(status.st_gid).map { String(cString: $0.pointee.gr_name) }
      return CacheError(
        .unreadable,
        """
        this user may not read \(path). The worker closes a cache to others once a source has a \
        credential; join the group \(group ?? String(status.st_gid)), or set "world_readable": true \
        in the worker's config
        """)
    }
    guard error.isCorruption else {
      return CacheError(.unreadable, "cannot read \(path): \(error)")
    }
    return CacheError(
      .damaged, "\(path) is damaged (\(error)); the worker rebuilds it when it next runs")
  }
}
