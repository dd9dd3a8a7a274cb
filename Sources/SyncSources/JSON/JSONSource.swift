import SyncCache
import SyncCore
import SyncHTTP

/// The items of any JSON API, mapped by JSON Pointers.
package struct JSONSource: Source {
  private struct Page: Sendable {
    let items: [Batch.Item]
    let cursor: String?
  }

  package static let traits = SourceTraits(type: "json", keys: ["url"] + mappingKeys)
  private static let mappingKeys = ["items", "fields", "next", "next_after"]

  package let lists: [ListDefinition]
  private let url: WebURL
  private let mapping: JSONMapping
  private let paging: JSONPaging

  package init(_ config: ConfigValue) throws {
    url = try config["url"].requiredURL()
    mapping = try JSONMapping(config)
    paging = try JSONPaging(config, firstPage: url)
    let signature = url.text + Self.mappingKeys.map { config[$0].json.text }.joined()
    lists = [ListDefinition(key: "", signature: signature, configuredURL: url)]
  }

  /// The outline has the cursors of the pages that were read.
  package func isUnchanged(_ request: ListRequest, through fetcher: any Fetcher) async throws
    -> Bool
  {
    guard let cursors = request.outline.flatMap(JSON.init(text:))?.array else { return false }
    return try await fetcher.areUnchanged(cursors.map { try page(at: $0.string) })
  }

  package func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch {
    var batch = Batch([], cursor: request.cursor)
    var seen = Set(request.heldIDs)
    var cursors: [String?] = []
    for _ in 0..<request.pages {
      cursors.append(batch.cursor)
      let page: Page
      do {
        page = try await fetcher.load(self.page(at: batch.cursor))
      } catch let failure as Failure where failure.kind == .missing {
        batch.cursor = nil
        batch.problem = Failure(.refused, "a later page is gone (\(failure)); the list ends there")
        break
      }
      let unseen = page.items.filter { seen.insert($0.id).inserted }
      try Batch.check(count: seen.count)
      batch.items += unseen
      let hasOnlyRepeats = unseen.isEmpty && !page.items.isEmpty
      let isLoop = page.cursor == batch.cursor || hasOnlyRepeats
      batch.cursor = isLoop ? nil : page.cursor
      if batch.cursor == nil { break }
    }
    batch.outline = cursors.json.text
    return batch
  }

  private func page(at cursor: String?) throws -> Resource<Page> {
    let fetch = try cursor.map(paging.fetch(at:)) ?? Fetch(url, stopsWhenGone: true)
    return Resource(fetch) { reply in
      let json = try reply.jsonSlice()
      let items = try mapping.drafts(in: json, base: reply.url.withoutSecrets).items
      return Page(
        items: items,
        cursor: try paging.cursor(after: items.last?.id, in: json, from: reply.url))
    }
  }
}
