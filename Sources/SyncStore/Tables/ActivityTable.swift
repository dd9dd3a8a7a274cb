import FoundationEssentials
import SyncCache
import SyncCore
internal import SyncSQLite

/// Counts of requests and reads: in all, and for each hour of the last day.
package struct ActivityTable {
  let db: Connection

  package func add(_ activity: Status.Activity, at now: Date) throws {
    guard activity != Status.Activity() else { return }
    for hour in [ActivityHour.total, ActivityHour.containing(now)].unique() {
      try db.run(
        """
        INSERT INTO activity (
          hour, downloaded, not_modified,
          failed, hits, misses
        ) VALUES (
          \(hour), \(activity.downloaded), \(activity.notModified),
          \(activity.failed), \(activity.hits), \(activity.misses)
        ) ON CONFLICT (hour) DO UPDATE SET
          downloaded = downloaded + excluded.downloaded,
          not_modified = not_modified + excluded.not_modified,
          failed = failed + excluded.failed,
          hits = hits + excluded.hits,
          misses = misses + excluded.misses
        """)
    }
  }

  package func deleteHours(notShownAt now: Date) throws {
    let oldest = ActivityHour.containing(now) - ActivityHour.shownCount
    try db.run("DELETE FROM activity WHERE hour != \(ActivityHour.total) AND hour < \(oldest)")
  }
}
