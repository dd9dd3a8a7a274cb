import FoundationEssentials
import SyncCache
import SyncCore

extension Status {
  package var metrics: [Metric] {
    [healthMetrics, listMetrics, sizeMetrics, activityMetrics, quotaMetrics].flatMap { $0 }
  }

  private var healthMetrics: [Metric] {
    [
      Metric("healthy", help: "Whether every list is fresh.", value: flag(isHealthy)),
      Metric(
        "daemon_running",
        help: "Whether a daemon is listening.",
        value: flag(worker == .daemon)),
    ]
  }

  private var listMetrics: [Metric] {
    [
      Metric(
        "list_fresh",
        help: "Whether the list is fresh.",
        samples: perList { flag($0.freshness == .fresh) }),
      Metric(
        "list_failing",
        help: "Whether the list's last refresh failed.",
        samples: perList { flag($0.lastError != nil) }),
      Metric(
        "list_entries",
        help: "Entries that can be read from the list.",
        samples: perList(\.entryCount)),
      Metric(
        "list_refreshed_timestamp_seconds",
        help: "When the origin last confirmed the list.",
        samples: perList(\.refreshedAt?.unixSeconds)),
      Metric(
        "list_expires_timestamp_seconds",
        help: "When the list expires unless it is refreshed.",
        samples: perList(\.expiresAt?.unixSeconds)),
    ]
  }

  private var sizeMetrics: [Metric] {
    [
      Metric("entries", help: "Stored entries.", value: entries.total),
      Metric("responses", help: "Saved responses.", value: responses.total),
      Metric("size_bytes", help: "The size of the database and its log.", value: bytes.total),
      Metric("size_limit_bytes", help: "The configured max_size.", value: bytes.limit),
      Metric(
        "source_size_bytes",
        help: "About what the source takes in the database.",
        samples: bytesBySource.sorted { $0.key < $1.key }.map { source, size in
          Metric.Sample(label: Metric.Label(name: "source", value: source), value: size)
        }),
    ]
  }

  private var activityMetrics: [Metric] {
    let requests = [
      sample(result: "downloaded", count: activity.downloaded),
      sample(result: "not_modified", count: activity.notModified),
      sample(result: "failed", count: activity.failed),
    ]
    let reads = [
      sample(result: "hit", count: activity.hits),
      sample(result: "miss", count: activity.misses),
    ]
    return [
      Metric("requests_total", help: "Requests to origins.", samples: requests),
      Metric("reads_total", help: "Reads that readers have reported.", samples: reads),
    ]
  }

  private var quotaMetrics: [Metric] {
    [
      Metric(
        "quota_remaining_units",
        help: "Quota that is left today.",
        samples: perQuota(\.remaining)),
      Metric(
        "quota_limit_units",
        help: "The configured daily_quota.",
        samples: perQuota(\.limit)),
    ]
  }

  /// A list without a value gets no sample.
  private func perList(_ measure: (ListSummary) -> Int?) -> [Metric.Sample] {
    lists.compactMap { list in
      guard let value = measure(list) else { return nil }
      return Metric.Sample(label: Metric.Label(name: "list", value: list.name), value: value)
    }
  }

  private func perQuota(_ measure: (Quota) -> Int) -> [Metric.Sample] {
    quotas.map { quota in
      Metric.Sample(label: Metric.Label(name: "source", value: quota.source), value: measure(quota))
    }
  }

  private func sample(result: String, count: Int) -> Metric.Sample {
    Metric.Sample(label: Metric.Label(name: "result", value: result), value: count)
  }

  private func flag(_ isSet: Bool) -> Int {
    isSet ? 1 : 0
  }
}
