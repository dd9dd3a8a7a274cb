import SyncCache
import SyncCore

/// Reads for the commands and the server. Where the library has nil, these throw an `Absence`.
package struct Lookup: Sendable {
  package static let defaultSearchLimit = 50

  package let cache: CacheReader

  package init(_ cache: CacheReader) {
    self.cache = cache
  }

  package func lists() throws -> [ListSummary] {
    guard let lists = try cache.listsIfCacheExists() else { throw noCache }
    return lists
  }

  package func page(of name: String, number: Int?, limit: Int?) throws -> Page {
    if let page = try cache.list(name, page: number, limit: limit) { return page }
    throw Self.absence(ofEntriesOn: try requireList(name))
  }

  package func entry(source: String, id: String) throws -> EntryDetail {
    if let detail = try cache.entry(source: source, id: id) { return detail }
    try requireSource(source)
    let message = """
      \(source) has no entry \(id.quoted), or it has expired; \
      `syncquery fetch` asks the worker for one
      """
    throw Absence(.unknown, message)
  }

  package func search(_ words: String, limit: Int?) throws -> [Entry] {
    let found = try cache.search(words, limit: limit ?? Self.defaultSearchLimit)
    if found.isEmpty { try requireCache() }
    return found
  }

  /// Nil while there is nothing to go by, which is no error: the list has expired.
  package func arrivals(on name: String, after cursor: ArrivalCursor?) throws -> ArrivalBatch? {
    if let batch = try cache.arrivals(on: name, after: cursor) { return batch }
    try requireList(name)
    return nil
  }

  package func image(at url: String) throws -> SavedResponse {
    if let image = try cache.image(at: url) { return image }
    try requireCache()
    throw Absence(.unknown, "no image is saved for \(url.quoted)")
  }

  package func response(for url: String) throws -> SavedResponse {
    if let response = try cache.response(for: url) ?? cache.response(for: url + "/") {
      return response
    }
    try requireCache()
    // What was typed may hold a secret, so the message leaves it out.
    let message = """
      no response is saved for that URL; give it with REDACTED for a password or a key, as the \
      `responses` view has it. Only a `urls` source keeps its bodies for good, and a \
      feed's is not saved
      """
    throw Absence(.unknown, message)
  }

  package func status() throws -> Status {
    guard let status = try cache.status() else { throw noCache }
    return status
  }

  /// That of the named lists and sources, or with no names of all.
  package func health(of names: [String]) throws -> Health {
    Health(of: names.isEmpty ? try lists() : try names.flatMap(requireLists).unique())
  }

  var noCache: Absence {
    Absence(.noCache, "there is no cache at \(cache.path) yet; run `syncworker once`")
  }

  private func requireCache() throws {
    _ = try lists()
  }

  private static func absence(ofEntriesOn list: ListSummary) -> Absence {
    let state = list.expiresAt.map { "expired " + RelativeTime().ago($0) } ?? "was never loaded"
    guard let error = list.lastError else {
      return Absence(.notLoaded, "\(list.name) \(state); run `syncworker once`")
    }
    return Absence(.notLoaded, "\(list.name) \(state): \(error)")
  }
}
