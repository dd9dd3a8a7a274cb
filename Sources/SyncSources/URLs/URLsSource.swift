import SyncCache
import SyncCore
import SyncHTTP

/// Keeps the bodies of some URLs fresh, whatever they hold.
package struct URLsSource: Source {
  package static let traits = SourceTraits(type: "urls", keys: ["urls"])
  /// A checksum of 48 bits is a number that any JSON reader keeps exactly.
  private static let checksumMask = (1 << 48) - 1

  package let lists: [ListDefinition]
  private let urls: [WebURL]

  package init(_ config: ConfigValue) throws {
    guard let values = try config["urls"].elements() else {
      throw config["urls"].mistake("this key is required")
    }
    guard values.count <= Batch.entryLimit else {
      throw config["urls"].mistake("more than \(Batch.entryLimit) URLs")
    }
    urls = try values.map { try $0.requiredURL() }.unique()
    var checksum = Checksum()
    for url in urls { checksum.add(url.stableName) }
    // What only the first release's rule shows is in the checksum already.
    let shown = Set(
      urls.filter(\.hasSecretInStableName).flatMap { url in
        url.secrets.filter(url.stableName.contains)
      })
    let signature = "\(checksum.hex) \(config.context.secrets.filter { !shown.contains($0) })"
    let requests = urls.reduce(0) { $0 &+ Checksum($1.text).value }
    lists = [
      ListDefinition(key: "", signature: signature, requests: String(requests), firstURLs: urls)
    ]
  }

  /// Its state is a checksum of all the bodies.
  package func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch? {
    let ids = makeIDs()
    let bodies = try await fetcher.keepBodies(of: zip(urls, ids).map(Pin.init))
    let state = Self.state(of: bodies)
    if let state, request.isLoaded, state == request.state { return nil }
    let results = zip(ids, bodies).map { id, body in
      body.map { Optional(Batch.Item.confirmed(Draft(Self.entry(id: id, body: $0)))) }
    }
    var batch = Batch(ids: ids, results: results)
    try batch.checkAnySucceeded()
    batch.state = state ?? ""
    return batch
  }

  /// Nil if any has failed.
  private static func state(of bodies: [Result<KeptBody, any Error>]) -> String? {
    // Another release may make other entries of them.
    var checksum = Checksum(productVersion)
    for body in bodies {
      guard let body = body.success else { return nil }
      checksum.add(body.checksum)
    }
    return checksum.hex
  }

  /// URLs that differ only in their secrets look the same once redacted, so the later ones are
  /// numbered.
  private func makeIDs() -> [String] {
    var counts: [String: Int] = [:]
    return urls.map { url in
      let name = RandomParts.hiding(inURL: url.stableName)
      guard !url.secrets.isEmpty else { return name }
      let number = counts[name, default: 0] + 1
      counts[name] = number
      return number == 1 ? name : "\(name)#\(number)"
    }
  }

  /// The checksum makes the list's revision follow the bodies.
  private static func entry(id: String, body: KeptBody) -> Entry {
    var entry = Entry(id: id, kind: .url)
    entry.url = id
    let size = String(body.size)
    let checksum = String(body.checksum & checksumMask)
    entry.details = String(joining: [#"{"size":"#, size, #","checksum":"#, checksum, "}"])
    return entry
  }
}

extension WebURL {
  fileprivate var hasSecretInStableName: Bool {
    !query.isEmpty && RandomParts.hiding(inURL: stableName) != redacted
  }
}
