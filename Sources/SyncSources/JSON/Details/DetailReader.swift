import SyncCache
import SyncCore
import SyncHTTP
import Synchronization

/// Makes the requests for a list's details, and entries of their replies.
final class DetailReader: Sendable {
  let idPrefix: String
  private let mapping: JSONMapping
  private let links: LinkedPages
  private let check: Mutex<FieldCheck>
  private let madeBytes = Atomic(0)

  init(mapping: JSONMapping, links: LinkedPages, idPrefix: String) {
    self.mapping = mapping
    self.links = links
    self.idPrefix = idPrefix
    check = Mutex(FieldCheck(mapping.fields))
  }

  /// About the bytes of the entries that it has made.
  var size: Int { madeBytes.load(ordering: .relaxed) }
  var warnings: [Batch.Warning] { check.withLock { $0.warnings } }

  func resource(for waiting: WaitingItem) -> Resource<Draft> {
    let excerpt = Excerpt(secrets: links.secrets)
    var fetch = links.fetch(waiting.url)
    // The list has said that they are due, whatever their last reply has promised.
    fetch.lifetime = .zero
    fetch.explain = excerpt.failure(of:)
    return Resource(fetch) { [self] reply in
      var item = waiting.item
      if reply.status != HTTPStatus.noContent {
        let json = try excerpt.json(in: reply.body)
        guard !json.isNull else { throw Failure.invalidData("the reply is null") }
        try json.checkDecodedSize(against: .item(inDocumentOf: json.size))
        item = item.adding(details: json, base: LinkBase(document: reply.url))
      }
      check.withLock { $0.look(at: item) }
      guard let draft = try draft(of: item, id: waiting.id) else {
        throw Failure.invalidData("neither the item nor its details have an id (fields.id)")
      }
      madeBytes.add(draft.size, ordering: .relaxed)
      return draft
    }
  }

  /// Nil if the list says no more than its id, or not even that.
  func draft(ofItemAlone waiting: WaitingItem) throws -> Draft? {
    waiting.item.object == nil ? nil : try draft(of: waiting.item, id: waiting.id)
  }

  private func draft(of item: JSONItem, id: String?) throws -> Draft? {
    guard
      var entry = try mapping.fields.entry(from: item, knownID: id, defaultID: mapping.defaultID)
    else { return nil }
    entry.id = idPrefix + entry.id
    return Draft(entry)
  }
}
