import SyncCache
import SyncCore
import SyncHTTP

/// The items of any JSON API, mapped by JSON Pointers.
package struct JSONSource: Source {
  package static let traits = SourceTraits(
    type: "json", keys: ["url", "items", "fields", "next", "next_after"])

  package let lists: [ListPlan]
  private let url: WebURL
  private let mapping: JSONMapping
  private let next: JSONPointer?
  private let afterParameter: String?
  private let secrets: [String]

  package init(_ config: ConfigValue) throws {
    url = try config["url"].requiredURL()
    secrets = config.context.secrets
    mapping = try JSONMapping(config)
    next = try config["next"].pointer()
    afterParameter = try config["next_after"].string()?.nonEmpty
    guard next == nil || afterParameter == nil else {
      throw config.mistake("give either \"next\" or \"next_after\"")
    }
    let definition =
      url.text + ["items", "fields", "next", "next_after"].map { config[$0].json.text }.joined()
    lists = [ListPlan(key: "", definition: definition, home: url)]
  }

  package func page(_ request: PageRequest, fetcher: Fetcher) async throws -> Batch {
    var (entries, seen, cursor) = ([Entry](), Set(request.held), request.cursor)
    for _ in 0..<request.pages {
      let page = try await fetcher.get(try fetch(at: cursor)) { reply in
        let json = try reply.json()
        let entries = try mapping.entries(in: json, base: reply.url.withoutSecrets)
        return (
          entries: entries, cursor: try self.cursor(after: entries, in: json, from: reply.url)
        )
      }
      let unseen = page.entries.filter { seen.insert($0.id).inserted }
      entries += unseen
      try Batch.check(count: seen.count)
      // A page that names itself as the next, or brings nothing but repeats, is a loop.
      let loops = page.cursor == cursor || (unseen.isEmpty && !page.entries.isEmpty)
      cursor = loops ? nil : page.cursor
      if cursor == nil { break }
    }
    return Batch(entries, cursor: cursor)
  }

  private func fetch(at cursor: String?) throws -> Fetch {
    guard let cursor else { return Fetch(url) }
    if let afterParameter { return Fetch(url.appending(query: [(afterParameter, cursor)])) }
    guard let next = url.resolving(Secrets.unmask(cursor, of: secrets)) else {
      throw Failure.invalidData("the next page is not an http or https URL")
    }
    var fetch = Fetch(next.loggedIn(like: url))
    fetch.foundAt = url
    return fetch
  }

  /// The cursor is stored, so the secrets that a link repeats are masked in it.
  private func cursor(after entries: [Entry], in json: JSON, from page: WebURL) throws -> String? {
    if afterParameter != nil { return entries.last?.id }
    guard let link = next?.value(in: json), !link.isNull, link.bool != false,
      link.string?.trimmed != ""
    else {
      return nil
    }
    guard let target = link.string.flatMap(page.resolving) else {
      throw Failure.invalidData("\(next?.text ?? "") holds no http or https URL (next)")
    }
    return target == page ? nil : Secrets.mask(target.text, of: secrets)
  }
}
