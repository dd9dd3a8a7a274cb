import FoundationEssentials
import SyncCache
import SyncCore

/// A family of Prometheus samples.
struct Metric {
  typealias Sample = (label: (name: String, value: String)?, value: Int?)

  private let name: String
  private let help: String
  private let samples: [Sample]

  private init(_ name: String, _ help: String, _ samples: [Sample]) {
    (self.name, self.help, self.samples) = (
      "syncworker_" + name, help, samples.filter { $0.value != nil }
    )
  }

  private init(_ name: String, _ help: String, _ value: Int) {
    self.init(name, help, [(nil, value)])
  }

  static func all(of status: Status) -> [Metric] {
    func lists(_ value: (ListSummary) -> Int?) -> [Sample] {
      status.lists.map { (("list", $0.name), value($0)) }
    }
    func quotas(_ value: (Status.Quota) -> Int?) -> [Sample] {
      status.quotas.map { (("source", $0.source), value($0)) }
    }
    func results(_ counts: KeyValuePairs<String, Int>) -> [Sample] {
      counts.map { (("result", $0.key), $0.value) }
    }
    let activity = status.activity
    return [
      Metric("healthy", "Whether every list is fresh.", status.isHealthy ? 1 : 0),
      Metric("daemon_running", "Whether a daemon is listening.", status.worker == .daemon ? 1 : 0),
      Metric("list_fresh", "Whether the list is fresh.", lists { $0.freshness == .fresh ? 1 : 0 }),
      Metric(
        "list_failing", "Whether the list's last refresh failed.",
        lists { $0.lastError == nil ? 0 : 1 }),
      Metric("list_entries", "Entries that can be read from the list.", lists(\.entryCount)),
      Metric(
        "list_refreshed_timestamp_seconds", "When the origin last confirmed the list.",
        lists { $0.refreshedAt?.unixSeconds }),
      Metric(
        "list_expires_timestamp_seconds", "When the list expires unless it is refreshed.",
        lists { $0.expiresAt?.unixSeconds }),
      Metric("entries", "Stored entries.", status.entries.total),
      Metric("responses", "Saved responses.", status.responses.total),
      Metric("size_bytes", "The size of the database and its log.", status.bytes.total),
      Metric("size_limit_bytes", "The configured max_size.", status.bytes.limit),
      Metric(
        "requests_total", "Requests to origins.",
        results([
          "downloaded": activity.downloaded, "not_modified": activity.notModified,
          "failed": activity.failed,
        ])),
      Metric(
        "reads_total", "Reads that readers have reported.",
        results(["hit": activity.hits, "miss": activity.misses])),
      Metric("quota_remaining_units", "Quota that is left today.", quotas(\.remaining)),
      Metric("quota_limit_units", "The configured daily_quota.", quotas(\.limit)),
    ]
  }

  var lines: [String] {
    guard !samples.isEmpty else { return [] }
    let values = samples.map { label, value in
      let escaped =
        label?.value.printableLine.replacing("\\", with: "\\\\").replacing("\"", with: "\\\"") ?? ""
      return name + (label.map { "{\($0.name)=\"\(escaped)\"}" } ?? "") + " \(value ?? 0)"
    }
    return [
      "# HELP \(name) \(help)", "# TYPE \(name) \(name.hasSuffix("_total") ? "counter" : "gauge")",
    ] + values
  }

  var json: [JSON] {
    samples.map { label, value in
      [
        "name": name,
        "labels": JSON.object(label.map { [JSON.Member($0.name, .string($0.value))] } ?? []),
        "value": value,
      ]
    }
  }
}
