import SyncCache
import SyncCore
import SyncPresent

/// A column for each source.
struct FrontPage {
  private static let entriesPerColumn = 10
  private static let mostTabs = 4

  let context: PageContext

  func view() throws -> View {
    let sources = try context.lookup.lists().bySource
    let columns = try sources.enumerated().compactMap { try column(for: $1, number: $0 + 1) }
    return View(
      template: "front", title: "Front page",
      values: ["columns": columns, "hasSeveral": columns.count > 1], following: .entries)
  }

  private func column(for lists: [ListSummary], number: Int) throws -> JSON? {
    guard let leading = lists.leading else { return nil }
    let (list, entries) = try context.start(of: leading, limit: Self.entriesPerColumn)
    let others = lists.filter { $0.name != list.name }
    let hasRoomForTabs = lists.count <= Self.mostTabs
    let column: JSON = [
      "number": number,
      "source": list.source,
      "subtitle": list.subtitle,
      "address": context.links.list(list.name),
      "entries": context.rows(of: entries, isMixed: list.isMixed, withExcerpts: false),
      "isCut": list.entryCount > entries.count,
      "total": list.entryCount,
      "tabs": hasRoomForTabs ? context.tabs(for: others, current: list) : [],
      "otherCount": hasRoomForTabs ? nil : others.count,
    ]
    return column.merging(context.state(of: list, besides: others))
  }
}
