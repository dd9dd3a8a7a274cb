import SyncCore

/// What has become of the articles that some lists want. A page that several link to counts once.
struct ArticleTally: Sendable {
  enum Fate: Sendable, Equatable {
    case new
    case savedBefore
    case missing(reason: String)
  }

  private static let shownReasonCount = 5

  private var fates: [String: Fate] = [:]

  mutating func add(_ fate: Fate, of url: String) {
    if fates[url] != .new { fates[url] = fate }
  }

  mutating func add(_ other: ArticleTally) {
    for (url, fate) in other.fates { add(fate, of: url) }
  }

  var hasNew: Bool { fates.values.contains(.new) }

  /// As in `30 articles: 3 new, 25 saved before, 2 missing`. Nil if none is wanted.
  var summary: String? {
    guard !fates.isEmpty else { return nil }
    let counts = [
      ("new", fates.values.count { $0 == .new }),
      ("saved before", fates.values.count { $0 == .savedBefore }),
      ("missing", reasons.count),
    ]
    let parts = counts.filter { $0.1 > 0 }.map { label, count in "\(count) \(label)" }
    return "\(fates.count.counting("article")): \(parts.joined(separator: ", "))"
  }

  /// The summary, and under it the commonest reasons.
  var lines: [String] {
    let counts = Dictionary(grouping: reasons) { $0 }.mapValues(\.count)
    let sorted = counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }
    var lines = sorted.prefix(Self.shownReasonCount).map { "  \($0.value): \($0.key)" }
    let otherCount = sorted.dropFirst(Self.shownReasonCount).reduce(0) { $0 + $1.value }
    if otherCount > 0 {
      lines.append("  \(otherCount): other reasons, which `syncquery show` gives")
    }
    return summary.map { [$0] + lines } ?? []
  }

  private var reasons: [String] {
    fates.values.compactMap { if case .missing(let reason) = $0 { reason } else { nil } }
  }
}
