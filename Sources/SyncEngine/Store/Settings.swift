import FoundationEssentials
import SyncCache
import SyncCore
import SyncSQLite

extension Connection {
  func set(_ key: String, to value: some SQLValue) throws {
    try run(
      "INSERT INTO setting VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = ?2 WHERE value IS NOT ?2",
      key, value
    )
  }

  /// Tells secrets apart without storing them. The salt is this file's own.
  func digest(_ secret: String) throws -> String {
    guard !secret.isEmpty else { return "" }
    return String(SHA256.hex((try setting("salt") { $0.text(0) } ?? "") + secret).prefix(32))
  }

  /// Notes that something was added, so that the next pruning has a look.
  func schedulePruning(ofExpiredData: Bool = false) throws {
    try set("prune_at", to: 0)
    if ofExpiredData { try set("expire_at", to: 0) }
  }

  func add(_ activity: Status.Activity, at now: Date) throws {
    guard activity != Status.Activity() else { return }
    for hour in [0, now.unixSeconds / 3600].unique() {
      try run(
        """
        INSERT INTO activity VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (hour) DO UPDATE SET
          downloaded = downloaded + ?2, not_modified = not_modified + ?3, failed = failed + ?4, hits = hits + ?5,
          misses = misses + ?6
        """, hour, activity.downloaded, activity.notModified, activity.failed, activity.hits,
        activity.misses)
    }
  }
}
