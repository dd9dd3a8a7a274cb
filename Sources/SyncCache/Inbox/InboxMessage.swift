import SyncCore

/// Names an entry across sources.
package struct EntryKey: Sendable, Hashable {
  package let source: String
  package let id: String

  package init(source: String, id: String) { (self.source, self.id) = (source, id) }
}

/// What some reads found, for the worker's statistics and its order of eviction.
package struct ReadReport: Sendable, Equatable {
  /// The most lists, and the most entries, that one report names.
  package static let nameLimit = 100

  package var hits = 0
  package var misses = 0
  package var lists: Set<String> = []
  package var entries: Set<EntryKey> = []

  package init() {}
}

/// The content of one inbox file: a JSON object. The format only ever gains, and unknown keys are ignored.
package enum InboxMessage: Sendable, Equatable {
  /// The worker files its answer under the ticket.
  case request(WorkerRequest, ticket: String)
  case reads(ReadReport)

  package static let sizeLimit = 65536

  package var bytes: [UInt8] {
    let json: JSON =
      switch self {
      case .request(let request, let ticket):
        ["kind": request.kind.rawValue, "name": request.name, "id": request.id, "ticket": ticket]
      case .reads(let report):
        [
          "kind": "reads", "hits": report.hits, "misses": report.misses,
          "lists": Array(report.lists),
          "entries": report.entries.map { [$0.source, $0.id] },
        ]
      }
    return json.bytes
  }

  package init?(bytes: [UInt8]) {
    guard let json = try? JSON(parsing: bytes), let kind = json["kind"].string else { return nil }
    if kind == "reads" {
      var report = ReadReport()
      guard let hits = json["hits"].int, let misses = json["misses"].int,
        [hits, misses].allSatisfy({ 0...1_000_000_000 ~= $0 })
      else { return nil }
      (report.hits, report.misses) = (hits, misses)
      report.lists = Set(
        json["lists"].array?.prefix(ReadReport.nameLimit).compactMap(\.string) ?? [])
      for pair in json["entries"].array?.prefix(ReadReport.nameLimit) ?? [] {
        guard let source = pair.array?.first?.string, let id = pair.array?.last?.string else {
          return nil
        }
        report.entries.insert(EntryKey(source: source, id: id))
      }
      self = .reads(report)
    } else {
      guard let kind = WorkerRequest.Kind(rawValue: kind), let ticket = json["ticket"].string,
        ticket.utf8.count <= 64
      else { return nil }
      self = .request(
        WorkerRequest(kind, name: json["name"].string ?? "", id: json["id"].string ?? ""),
        ticket: ticket)
    }
  }
}
