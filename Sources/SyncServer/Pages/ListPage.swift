import SyncCache
import SyncCore
import SyncPresent

/// The first entries of a list. "Load more" asks for the same page with a higher `limit`.
/// `shown` says how many entries there were before, so that the longer page opens at the next one.
struct ListPage {
  private static let step = 30
  private static let mostTabs = 8

  let context: PageContext

  func view(for request: Request) throws -> View {
    let all = try context.lookup.lists()
    let named = try context.lookup.requireList(request.required("name"), among: all)
    let limit = try request.count("limit", least: 1)
    let (list, entries) = try context.start(of: named, limit: limit ?? Self.step)
    let siblings = all.filter { $0.source == list.source }
    let links = context.links
    let own: JSON = [
      "source": list.source,
      "subtitle": list.subtitle,
      "total": list.entryCount.counting("entry", "entries"),
      "entries": context.rows(
        of: entries, isMixed: list.isMixed, focus: try request.count("shown", least: 0)),
      "refresh": links.list(list.name, limit: limit, adding: Errand.Task.refresh.parameters),
      "feed": links.feed(list.name),
      "json": links.json(list.name),
    ]
    let values = own.merging(context.state(of: list, besides: siblings))
      .merging(navigation(among: siblings, from: list))
      .merging(paging(of: list, after: entries))
    return View(template: "list", title: list.name, values: values, following: .entries)
  }

  private func navigation(among siblings: [ListSummary], from list: ListSummary) -> JSON {
    let count = siblings.count
    return [
      "tabs": context.tabs(for: siblings, current: list),
      "hasFewTabs": (2...Self.mostTabs).contains(count),
      "manyTabCount": count > Self.mostTabs ? count : nil,
    ]
  }

  /// `next` shows more of what is cached, and `more` asks the worker for the origin's next page.
  private func paging(of list: ListSummary, after entries: [Entry]) -> JSON {
    let isCut = list.entryCount > entries.count
    let canGrow = !isCut && list.hasMore && list.isReadable
    func longer(_ parameters: Links.Parameters) -> String {
      let shown: Links.Parameters = [("shown", String(entries.count))]
      return context.links.list(
        list.name, limit: entries.count + Self.step, adding: shown + parameters)
    }
    return [
      "isCut": isCut,
      "next": isCut ? longer([]) : nil,
      "more": canGrow ? longer(Errand.Task.more.parameters) : nil,
    ]
  }
}
