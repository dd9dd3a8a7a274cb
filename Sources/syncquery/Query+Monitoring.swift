import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

// The commands that answer "is it working?".
extension Query {
  func status() throws -> ExitCode {
    guard let status = try cache.status() else { throw noCache }
    return try print(json: status.json, text: TextViews().lines(of: status, path: cache.path))
  }

  func health() throws -> ExitCode {
    let names = invocation.arguments
    let lists =
      names.isEmpty ? try allLists() : try names.flatMap { try self.lists(named: $0) }.unique()
    let unwell = lists.filter { $0.freshness != .fresh }
    let lines = unwell.map {
      "\($0.name): \($0.freshness.label)" + ($0.lastError.map { ": " + $0 } ?? "")
    }
    try print(
      json: ["healthy": unwell.isEmpty, "lists": lists.map(\.json)],
      text: [
        unwell.isEmpty
          ? "healthy: \(lists.count.counting("list")) fresh"
          : "unhealthy: \(unwell.count) of \(lists.count.counting("list")) not fresh"
      ])
    if !invocation.has(.json) { for line in lines { Terminal.complain(Line(line, .bad)) } }
    return unwell.isEmpty ? .done : .failed
  }

  func metrics() throws -> ExitCode {
    guard let status = try cache.status() else { throw noCache }
    let metrics = Metric.all(of: status)
    return try print(
      json: metrics.flatMap(\.json).json, text: metrics.flatMap(\.lines).map { Line($0) })
  }
}
