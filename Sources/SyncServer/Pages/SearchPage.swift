import SyncCache
import SyncCore
import SyncPresent

/// The entries that a search finds.
struct SearchPage {
  let context: PageContext

  func view(for request: Request) throws -> View {
    let words = request.parameter("q")?.trimmed.nonEmpty
    let limit = try request.count("limit", least: 1) ?? Lookup.defaultSearchLimit
    let found = try context.lookup.search(words ?? "", limit: limit)
    let mayHaveMore = found.count == limit
    let nextLimit = found.count + Lookup.defaultSearchLimit
    let values: JSON = [
      "words": words,
      "entries": context.rows(
        of: found, isMixed: true, focus: try request.count("shown", least: 0)),
      "total": (mayHaveMore ? "the best " : "") + found.count.counting("match", "matches"),
      "next": mayHaveMore
        ? context.links.search(words ?? "", limit: nextLimit, shown: found.count) : nil,
    ]
    return View(
      template: "search", title: words.map { "Search: " + $0 } ?? "Search", values: values)
  }
}
