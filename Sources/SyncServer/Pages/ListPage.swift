import SyncCache
import SyncCore
import SyncPresent

/// The first entries of a list. "Load more" asks for the same page with a higher limit.
struct ListPage {
  private static let step = 30
  private static let excerptLength = 200
  private static let mostTabs = 8

  let context: PageContext

  func view(for request: Request) throws -> View {
    let all = try context.lookup.lists()
    let named = try context.lookup.requireList(request.required("name"), among: all)
    let limit = try request.count("limit", least: 1)
    let (list, entries) = try context.start(of: named, limit: limit ?? Self.step)

    let links = context.links
    let isCut = list.entryCount > entries.count
    let nextLimit = entries.count + Self.step
    let canGrow = !isCut && list.hasMore && list.isReadable
    let siblings = all.filter { $0.source == list.source }
    let tabs = siblings.count > 1 ? context.tabs(for: siblings, current: list) : []
    let values: JSON = [
      "title": list.title ?? list.name,
      "hasTitle": list.title != nil && list.title != list.name,
      "source": list.source,
      "total": list.entryCount.counting("entry", "entries"),
      "tabs": tabs,
      "hasFewTabs": (1...Self.mostTabs).contains(tabs.count),
      "manyTabCount": tabs.count > Self.mostTabs ? tabs.count : nil,
      "entries": context.rows(
        of: entries, isMixed: list.isMixed, excerptLength: Self.excerptLength),
      "isCut": isCut,
      "refresh": links.list(list.name, limit: limit, adding: Errand.Task.refresh.parameters),
      "next": isCut ? links.list(list.name, limit: nextLimit) + anchor(of: entries.last) : nil,
      "more": canGrow
        ? links.list(list.name, limit: nextLimit, adding: Errand.Task.more.parameters)
          + anchor(of: entries.last) : nil,
      "feed": links.feed(list.name),
      "json": links.json(list.name),
    ]
    return View(
      template: "list", title: list.title ?? list.name,
      values: values.merging(context.state(of: list, besides: siblings)), following: .entries)
  }

  /// Without the script, this brings the reader back to where the list had ended.
  private func anchor(of entry: Entry?) -> String {
    entry.map { "#entry-" + $0.rowKey } ?? ""
  }
}
