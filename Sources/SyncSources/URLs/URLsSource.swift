import SyncCache
import SyncCore
import SyncHTTP

/// Keeps the bodies of some URLs fresh, whatever they hold.
package struct URLsSource: Source {
  package static let traits = SourceTraits(type: "urls", keys: ["urls"])

  package let lists: [ListPlan]
  private let urls: [WebURL]

  package init(_ config: ConfigValue) throws {
    guard let values = try config["urls"].elements() else {
      throw config["urls"].mistake("this key is required")
    }
    guard values.count <= Batch.entryLimit else {
      throw config["urls"].mistake("more than \(Batch.entryLimit) URLs")
    }
    urls = try values.map { try $0.requiredURL() }.unique()
    var definition = Checksum()
    for url in urls { definition.add(url.redacted) }
    lists = [
      ListPlan(key: "", definition: "\(definition.hex) \(config.context.secrets)", responseCount: 0)
    ]
  }

  package func page(_ request: PageRequest, fetcher: Fetcher) async throws -> Batch {
    let ids = ids
    let hosts = Set(urls.prefix(1024).map(\.origin)).count
    let results = try await fetcher.each(Array(urls.indices), hosts: hosts) {
      index -> Batch.Item? in
      var fetch = Fetch(urls[index])
      (fetch.role, fetch.listedAs) = (.pinned, ids[index])
      do {
        return try await fetcher.get(fetch) {
          .confirmed(Draft(Self.entry(id: ids[index], reply: $0)))
        }
      } catch let failure as Failure {
        throw failure.prefixed(ids[index])
      }
    }
    return try Batch(ids: ids, results: results).unlessAllFailed()
  }

  /// URLs that differ only in their secrets look the same once redacted, so the later ones are numbered.
  private var ids: [String] {
    var counts: [String: Int] = [:]
    return urls.map { url in
      guard !url.secrets.isEmpty else { return url.text }
      let redacted = url.redacted
      counts[redacted, default: 0] += 1
      return counts[redacted].flatMap { $0 > 1 ? "\(redacted)#\($0)" : nil } ?? redacted
    }
  }

  /// The checksum makes the list's revision follow the bodies.
  private static func entry(id: String, reply: Reply) -> Entry {
    var entry = Entry(id: id, kind: .url)
    entry.url = id
    // A checksum of 48 bits is a number that any JSON reader keeps exactly.
    entry.details = String(joining: [
      #"{"size":"#, String(reply.size), #","checksum":"#, String(reply.checksum & 0xFFFF_FFFF_FFFF),
      "}",
    ])
    return entry
  }
}
