import SyncCache
import SyncCore
import SyncPresent

/// Whether it is all working.
struct StatusPage {
  let context: PageContext

  func view() throws -> View {
    let status = try context.lookup.status()
    let health = Health(of: status.lists)
    let troubled = status.lists.filter(\.isInTrouble)
    let values: JSON = [
      "isHealthy": health.isHealthy,
      "listCount": status.lists.count.counting("list"),
      "unwellCount": health.unwell.count,
      "isDaemon": status.worker == .daemon,
      "isOnce": status.worker == .once,
      "isStopped": status.worker == .stopped,
      "path": context.cache.path,
      "gauges": gauges(of: status),
      "sources": status.largestSources.map {
        ["name": $0.key, "size": ByteCount.brief($0.value)] as JSON
      },
      "day": ActivityPlot(hours: status.hourlyActivity).json,
      "lists": (troubled + status.lists.filter { !$0.isInTrouble }).map(row),
    ]
    return View(template: "status", title: "Status", values: values, following: .everything)
  }

  private func gauges(of status: Status) -> [JSON] {
    let bytes = status.bytes
    let entries = status.entries
    let responses = status.responses
    let sparedCount = responses.total - responses.limited
    let besides = sparedCount > 0 ? "; \(sparedCount) more for urls sources" : ""
    let sizes = [
      gauge("Size", used: bytes.total, of: bytes.limit, status.sizeText),
      gauge(
        "Entries on no list", used: entries.limited,
        of: entries.hasLimit ? entries.limit : entries.total,
        entries.hasLimit
          ? "\(entries.limited) of \(entries.limit); \(entries.total) in all"
          : "\(entries.limited) of \(entries.total) in all"),
      gauge(
        "Saved responses", used: responses.limited, of: responses.limit,
        "\(responses.limited) of \(responses.limit)" + besides),
    ]
    let quotas = status.quotas.map { quota in
      let used = Int(clamping: Double(quota.limit) - Double(quota.remaining))
      return gauge(
        "Quota of " + quota.source, used: used, of: quota.limit,
        "\(used) of \(quota.limit) units used" + quota.reset(seenFrom: context.time))
    }
    return sizes + quotas
  }

  private func gauge(_ label: String, used: Int, of limit: Int, _ text: String) -> JSON {
    ["label": label, "used": used, "limit": max(limit, 1), "text": text]
  }

  private func row(of list: ListSummary) -> JSON {
    let row: JSON = [
      "address": context.links.list(list.name),
      "freshness": list.freshness.rawValue,
      "freshnessLabel": list.freshness.label,
      "count": list.entryCount,
      "next": list.nextRefresh(seenFrom: context.time),
      "pace": list.pace,
    ]
    return row.merging(context.state(of: list))
  }
}

extension ListSummary {
  fileprivate var isInTrouble: Bool { freshness != .fresh || lastError != nil }
}
