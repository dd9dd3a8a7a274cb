import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

extension TextViews {
  package func table(of lists: [ListSummary]) -> [Line] {
    var headings = ["LIST", "STATE", "ENTRIES", "REFRESHED", "NEXT", "EVERY"]
    if lists.contains(where: { $0.lastError != nil }) {
      headings.append("LAST ERROR")
    }
    return TextLayout.table(headings, lists.map(cells)) { row in style(of: lists[row]) }
  }

  package func lines(of page: Page) -> [Line] {
    var header = [Line(heading(of: page), page.isStale ? .doubtful : .strong)]
    if let error = page.list.lastError {
      header.append(Line("last refresh failed: " + error, .bad))
    }
    header.append("")
    return header
      + lines(of: page.entries, numberedFrom: page.firstPosition, mixed: page.list.isMixed)
  }

  private func cells(of list: ListSummary) -> [String] {
    [
      list.name,
      list.freshness.label,
      String(list.entryCount),
      list.refreshedAt.map(time.ago) ?? "-",
      list.nextRefresh(seenFrom: time),
      list.pace,
      list.lastError ?? "",
    ]
  }

  private func style(of list: ListSummary) -> Line.Style? {
    guard list.isReadable else { return .bad }
    let isInTrouble = list.freshness == .stale || list.lastError != nil
    return isInTrouble ? .doubtful : nil
  }

  private func heading(of page: Page) -> String {
    let list = page.list
    return dotted([
      list.name,
      list.title,
      list.entryCount.counting("entry", "entries"),
      page.number.map { "page \($0)" },
      list.refreshedAt.map { "refreshed " + time.ago($0) },
      page.isStale ? "STALE" : nil,
    ])
  }
}
