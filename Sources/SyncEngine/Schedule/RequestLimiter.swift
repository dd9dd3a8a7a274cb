import FoundationEssentials
import SyncCache
import SyncCore

/// Limits the rate of readers' requests, so that no reader can make the worker hammer an origin.
package struct RequestLimiter: Sendable {
  private struct Rule {
    let key: String
    let burst: Double
    /// The seconds for one more request to be allowed.
    let spacing: Double
  }

  private var buckets: [String: (debt: Double, at: Date)] = [:]

  package init() {}

  /// Counts the request, or else returns how long it would have to wait.
  package mutating func delay(for request: WorkerRequest, at now: Date) -> Duration? {
    let source = request.name.cut(at: "/").head
    let rules: [Rule] =
      switch request.kind {
      case .refresh, .once:
        [
          Rule(key: "refresh \(request.name)", burst: 5, spacing: 10),
          Rule(key: source, burst: 100, spacing: 1),
        ]
      case .entry:
        [
          Rule(key: "entry \(source) \(request.id)", burst: 3, spacing: 10),
          Rule(key: source, burst: 100, spacing: 1),
        ]
      case .more: [Rule(key: source, burst: 100, spacing: 1)]
      case .image: [Rule(key: "image \(source)", burst: 200, spacing: 0.1)]
      case .verify: [Rule(key: "verify ", burst: 2, spacing: 60)]
      case .cancelImage: []
      }
    // A bucket's debt is the seconds of spacing that it has used ahead of time.
    let debts = rules.map { rule in
      buckets[rule.key].map { max(0, $0.debt - abs(now.since($0.at).seconds)) } ?? 0
    }
    let wait = zip(rules, debts).map { $1 - ($0.burst - 1) * $0.spacing }.max() ?? 0
    guard wait <= 1e-6 else { return .seconds(wait.rounded(.up)) }
    for (rule, debt) in zip(rules, debts) { buckets[rule.key] = (debt + rule.spacing, now) }
    if buckets.count > 2000 { buckets = buckets.filter { $1.debt > now.since($1.at).seconds } }
    return nil
  }

  /// One request may cost many at the origin, as a thread does. Each twenty of those count as one more.
  package mutating func charge(_ request: WorkerRequest, originRequests: Int) {
    buckets[request.name.cut(at: "/").head]?.debt += Double(originRequests / 20)
  }
}
