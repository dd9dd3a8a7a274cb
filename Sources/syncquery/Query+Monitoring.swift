import SyncCLI
import SyncCache
import SyncCore
import SyncPresent

// The commands that answer "is it working?".
extension Query {
  func status() throws -> ExitCode {
    let status = try lookup.status()
    try print(json: status.json, text: TextViews().lines(of: status, path: cache.path))
    return .done
  }

  func health() throws -> ExitCode {
    let health = try lookup.health(of: invocation.arguments)
    try print(json: health.json, text: [Line(health.verdict)])
    if !invocation.has(.json) {
      for list in health.unwell {
        Terminal.complain(Line(complaint(about: list), .bad))
      }
    }
    return health.isHealthy ? .done : .failed
  }

  func metrics() throws -> ExitCode {
    let metrics = try lookup.status().metrics
    try print(json: metrics.flatMap(\.json).json, text: metrics.flatMap(\.lines))
    return .done
  }

  private func complaint(about list: ListSummary) -> String {
    let state = "\(list.name): \(list.freshness.label)"
    guard let error = list.lastError else { return state }
    return "\(state): \(error)"
  }
}
