import Glibc
import SyncCache
import SyncCore

// Giving room back to the disk.
extension Store {
  /// How large the write-ahead log may stay. The raw values are bytes.
  package enum LogAllowance: Int, Sendable {
    /// When every byte counts. A log that has just been shrunk is within this.
    case least = 10_000
    /// With no worker running, each new reader has to scan the log. But a checkpoint waits for the disk
    /// and writes its pages a second time, so a few small cycles share one.
    case usual = 1_048_576
  }

  /// A short read may keep the log from shrinking at any time. Only this size is worth a warning.
  private static let alarmingLogSize = 4 << 20

  /// A file is written anew in memory.
  private static let mostBytesToRewrite = 4 << 20

  /// Moves the log into the database and shrinks it, if it is over its allowance.
  package func shrinkLog(over allowance: LogAllowance) async throws {
    guard Path.size(layout.wal) > allowance.rawValue else { return }
    let isHeldByReader = try await exclusively { file in
      let isShrunk = try file.shrinkLog()
      // Work that has made room may have used up the ballast, and the next may need it as much.
      try file.restoreCompanions()
      return !isShrunk
    }
    let size = Path.size(layout.wal)
    let isAlarming = isHeldByReader && size > Self.alarmingLogSize
    defer { hasWarnedOfPinnedLog = isAlarming }
    guard isAlarming, !hasWarnedOfPinnedLog else { return }
    log.warning(
      """
      a reader is holding a transaction open, so \(layout.wal) has grown to \
      \(ByteCount.brief(size)); it shrinks once that reader lets go
      """)
  }

  /// Cuts the free pages off the file.
  package func releaseFreePages() async throws {
    while try await read({ try $0.space.releasableBytes() }) > 0 {
      try await step { tables, stride in try tables.space.release(pages: stride.pages) }
    }
  }

  /// The same at one go, for a file of which little is left. That takes more room on the disk.
  package func rewriteIfNearlyEmpty() async throws {
    guard try await read({ try $0.space.usedBytes() }) <= Self.mostBytesToRewrite else { return }
    try await exclusively { try $0.rewrite() }
  }

  /// Deletes the copy that is kept of a damaged file.
  package func removeDamagedCopy() {
    for path in layout.damagedCopy.sqliteFiles { unlink(path) }
  }
}
