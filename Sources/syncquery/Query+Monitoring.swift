import SyncCLI
import SyncCache
import SyncCore

// The commands that answer "is it working?".
extension Query {
  func status() throws -> ExitCode {
    guard let status = try cache.status() else { throw noCache }
    try print(json: status.json, text: TextViews().lines(of: status, path: cache.path))
    return .done
  }

  func health() throws -> ExitCode {
    let lists = try listsToCheck()
    let unwell = lists.filter { $0.freshness != .fresh }
    let isHealthy = unwell.isEmpty

    let total = lists.count.counting("list")
    let verdict =
      isHealthy ? "healthy: \(total) fresh" : "unhealthy: \(unwell.count) of \(total) not fresh"
    try print(json: ["healthy": isHealthy, "lists": lists.map(\.json)], text: [Line(verdict)])

    if !invocation.has(.json) {
      for list in unwell {
        Terminal.complain(Line(complaint(about: list), .bad))
      }
    }
    return isHealthy ? .done : .failed
  }

  func metrics() throws -> ExitCode {
    guard let status = try cache.status() else { throw noCache }
    let metrics = status.metrics
    try print(json: metrics.flatMap(\.json).json, text: metrics.flatMap(\.lines))
    return .done
  }

  private func listsToCheck() throws -> [ListSummary] {
    let names = invocation.arguments
    guard !names.isEmpty else { return try allLists() }
    return try names.flatMap(requireLists).unique()
  }

  private func complaint(about list: ListSummary) -> String {
    let state = "\(list.name): \(list.freshness.label)"
    guard let error = list.lastError else { return state }
    return "\(state): \(error)"
  }
}
