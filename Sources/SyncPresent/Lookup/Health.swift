import SyncCache
import SyncCore

/// Whether some lists are all fresh.
package struct Health {
  package let lists: [ListSummary]

  package init(of lists: [ListSummary]) {
    self.lists = lists
  }

  package var unwell: [ListSummary] { lists.filter { $0.freshness != .fresh } }
  package var isHealthy: Bool { unwell.isEmpty }

  package var verdict: String {
    let total = lists.count.counting("list")
    return isHealthy
      ? "healthy: \(total) fresh" : "unhealthy: \(unwell.count) of \(total) not fresh"
  }
}
