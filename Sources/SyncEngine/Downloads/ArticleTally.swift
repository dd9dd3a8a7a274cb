import SyncCore
import SyncStore

/// The articles that some lists want, by their URLs. A page that several link to counts once.
struct ArticleTally: Sendable {
  private static let shownReasonCount = 5

  var wanted: Set<String> = []
  /// Those that have been asked for this time.
  var tried: Set<String> = []
  /// Those whose pictures are wanted too.
  var illustrated: Set<String> = []

  mutating func add(_ other: ArticleTally) {
    wanted.formUnion(other.wanted)
    tried.formUnion(other.tried)
    illustrated.formUnion(other.illustrated)
  }

  /// What the cache has of them now, which may be less than was fetched. The first line is as in
  /// `30 articles: 3 new, 25 saved before, 2 missing`. There is none if none is wanted.
  @Loop func lines(in services: Services) async throws -> [String] {
    guard !wanted.isEmpty else { return [] }
    return try await services.store.read { [now = services.clock.now] tables in
      let pictures = Set(try illustrated.flatMap(tables.articles.pictures))
      let savedCount = try pictures.count { try tables.responses.image(at: $0, at: now) != nil }
      let pictureLine = "\(pictures.count.counting("picture")) in them: \(savedCount) saved"
      return try articleLines(in: tables) + (pictures.isEmpty ? [] : [pictureLine])
    }
  }

  /// The same without the pictures, each of which takes a query.
  func articleLines(in tables: Tables) throws -> [String] {
    var newCount = 0
    var oldCount = 0
    var reasons: [String] = []
    for url in wanted {
      if try !tables.articles.has(url) {
        let failure = try tables.downloads.failure(of: url, as: .article)
        reasons.append(failure?.error ?? "its entry has gone in the meantime")
      } else if tried.contains(url) {
        newCount += 1
      } else {
        oldCount += 1
      }
    }
    let counts: KeyValuePairs = [
      "new": newCount, "saved before": oldCount, "missing": reasons.count,
    ]
    let parts = counts.filter { $0.value > 0 }.map { "\($0.value) \($0.key)" }
    let summary = "\(wanted.count.counting("article")): \(parts.joined(separator: ", "))"
    return [summary] + Self.lines(ofCommonest: reasons)
  }

  private static func lines(ofCommonest reasons: [String]) -> [String] {
    let counts = Dictionary(grouping: reasons) { $0 }.mapValues(\.count)
    let sorted = counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }
    let lines = sorted.prefix(shownReasonCount).map { "  \($0.value): \($0.key)" }
    let otherCount = sorted.dropFirst(shownReasonCount).reduce(0) { $0 + $1.value }
    return otherCount > 0 ? lines + ["  \(otherCount): other reasons"] : lines
  }
}
