import SyncCore

/// The content of one inbox file: a JSON object. The format only ever gains, and unknown keys are
/// ignored.
package enum InboxMessage: Sendable, Equatable {
  /// The worker files its answer under the ticket.
  case request(WorkerRequest, ticket: String)
  case reads(ReadReport)

  package static let sizeLimit = 65536
  private static let ticketLengthLimit = 64
  private static let plausibleCounts = 0...1_000_000_000

  package init?(bytes: [UInt8]) {
    // Whoever reads the inbox counts the files that make no sense, whatever is wrong with them.
    guard let json = try? JSON(parsing: bytes) else { return nil }
    let message = json["kind"].string == "reads" ? Self.reads(in: json) : Self.request(in: json)
    guard let message else { return nil }
    self = message
  }

  package var bytes: [UInt8] { json.bytes }

  private var json: JSON {
    switch self {
    case .request(let request, let ticket):
      ["kind": request.kind.rawValue, "name": request.name, "id": request.id, "ticket": ticket]
    case .reads(let report):
      [
        "kind": "reads",
        "hits": report.hits,
        "misses": report.misses,
        "lists": Array(report.lists),
        "entries": report.entries.map { [$0.source, $0.id] },
      ]
    }
  }

  private static func request(in json: JSON) -> InboxMessage? {
    guard let kind = json["kind"].string.flatMap(WorkerRequest.Kind.init),
      let ticket = json["ticket"].string, ticket.utf8.count <= ticketLengthLimit
    else { return nil }
    let request = WorkerRequest(kind, name: json["name"].string ?? "", id: json["id"].string ?? "")
    return .request(request, ticket: ticket)
  }

  private static func reads(in json: JSON) -> InboxMessage? {
    guard let hits = json["hits"].int, plausibleCounts.contains(hits),
      let misses = json["misses"].int, plausibleCounts.contains(misses)
    else { return nil }
    let lists = json["lists"].array ?? []
    let entries = json["entries"].array ?? []
    var report = ReadReport()
    report.hits = hits
    report.misses = misses
    report.lists = Set(lists.prefix(ReadReport.nameLimit).compactMap(\.string))
    for pair in entries.prefix(ReadReport.nameLimit) {
      guard let source = pair.array?.first?.string, let id = pair.array?.last?.string else {
        return nil
      }
      report.entries.insert(EntryKey(source: source, id: id))
    }
    return .reads(report)
  }
}
