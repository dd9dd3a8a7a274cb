import Foundation
import SyncCache

/// A Hacker News client with two tabs, paging, refresh and a banner, and no networking or cache code of its own.
@main
@MainActor
final class Reader {
  private let cache: CacheReader
  private var list = "hn/top"
  private var pageNumber = 1
  private var banner: Task<Void, any Error>?

  private init() throws { cache = try CacheReader(path: CommandLine.arguments.dropFirst().first) }

  static func main() async throws {
    let reader = try Reader()
    var command: String? = "t"
    while let key = command, key != "q" {
      do { try await reader.handle(key) } catch { print("! \(error)") }
      print(
        "[t]op  [n]ew  [m]ore  [b]ack  [r]efresh  [q]uit, then Enter; Enter alone shows the latest")
      command = await Task.detached { readLine() }.value
    }
    reader.cache.reportReads()
  }

  private func handle(_ key: String) async throws {
    switch key {
    case "t": (list, pageNumber) = ("hn/top", 1)
    case "n": (list, pageNumber) = ("hn/new", 1)
    case "b": pageNumber = max(1, pageNumber - 1)
    case "m":
      if try cache.list(list, page: pageNumber + 1)?.entries.isEmpty == true {
        try await cache.perform(.more(list))
      }
      pageNumber += 1
    case "r":
      try await cache.perform(.refresh(list))
      pageNumber = 1
    default: break
    }
    // This returns at once, unless the list is missing or expired.
    _ = try await cache.loadList(list)
    if let page = try cache.list(list, page: pageNumber) { show(page) }
  }

  private func show(_ page: Page) {
    print("\n\(page.list.title ?? list), page \(pageNumber)\(page.isStale ? " (stale)" : "")")
    for story in page.entries {
      // Titles come from strangers, and must not be able to drive the terminal.
      let title = (story.title ?? "").components(separatedBy: .controlCharacters).joined()
      print(String(format: "%5d  ", story.score ?? 0) + title)
    }
    banner?.cancel()
    banner = Task { [cache] in
      for try await change in cache.changes(since: page) where change.newEntryCount > 0 {
        print("* \(change.newEntryCount) new \(change.newEntryCount == 1 ? "story" : "stories")")
      }
    }
  }
}
