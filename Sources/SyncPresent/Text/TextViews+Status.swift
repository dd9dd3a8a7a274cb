import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

extension TextViews {
  package func lines(of status: Status, path: String) -> [Line] {
    var rows = [
      ["health", status.healthText],
      ["worker", status.worker.label],
      ["cache", "\(path), \(status.sizeText)"],
      ["entries", status.entriesText],
      ["responses", status.responsesText],
      ["requests", status.requestsText],
      ["reads", status.readsText],
    ]
    rows += status.quotas.map { ["quota", "\($0.source): \($0.balance(seenFrom: time))"] }

    let healthRow = 0
    let healthStyle: Line.Style = status.isHealthy ? .good : .bad
    let facts = TextLayout.table([], rows) { row in row == healthRow ? healthStyle : nil }
    let sections = [facts, table(ofSizes: status.largestSources), table(of: status.lists)]
    return Array(sections.filter { !$0.isEmpty }.joined(separator: [""]))
  }

  private func table(ofSizes sizes: [(key: String, value: Int)]) -> [Line] {
    guard !sizes.isEmpty else { return [] }
    return TextLayout.table(
      ["SOURCE", "TAKES"], sizes.map { [$0.key, ByteCount.brief($0.value)] })
  }
}

extension Status {
  fileprivate var healthText: String {
    if isHealthy { return "healthy" }
    let unwellCount = Health(of: lists).unwell.count
    return "UNHEALTHY: \(unwellCount) of \(lists.count.counting("list")) not fresh"
  }

  fileprivate var entriesText: String {
    "\(entries.total); on no list \(entries.limited)"
      + (entries.hasLimit ? " of \(entries.limit)" : "")
  }

  fileprivate var responsesText: String {
    "\(responses.total); evictable \(responses.limited) of \(responses.limit)"
  }

  fileprivate var requestsText: String {
    let counts = """
      \(activity.downloaded) downloaded, \(activity.notModified) not modified, \
      \(activity.failed) failed
      """
    return counts + hitRateRemark(\.requestHitRate)
  }

  fileprivate var readsText: String {
    let hits = activity.hits.counting("hit")
    let misses = activity.misses.counting("miss", "misses")
    return "\(hits), \(misses)" + hitRateRemark(\.readHitRate)
  }

  private func hitRateRemark(_ rate: (Activity) -> Double?) -> String {
    guard let overall = rate(activity) else { return "" }
    let lastDay = TextLayout.sparkline(hourlyActivity.map(rate))
    return "; hit rate \(overall.percentage), last day \(lastDay)"
  }
}
