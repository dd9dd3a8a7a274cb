import SyncCache
import SyncCore
import SyncHTTP
import Synchronization

/// Makes the requests for a list's details, and entries of their replies.
final class DetailReader: Sendable {
  /// What is known of the entries that it has made.
  struct Made {
    var count = 0
    var size = 0
    var check: FieldCheck
  }

  let idPrefix: String
  let silence = Silence()
  private let mapping: JSONMapping
  private let links: LinkedPages
  private let tally: Mutex<Made>

  init(mapping: JSONMapping, links: LinkedPages, idPrefix: String) {
    self.mapping = mapping
    self.links = links
    self.idPrefix = idPrefix
    tally = Mutex(Made(check: FieldCheck(mapping.fields)))
  }

  var made: Made { tally.withLock { $0 } }

  /// It fails as `missing` if the server refuses these very details.
  func resource(for waiting: WaitingItem) -> Resource<Draft> {
    let excerpt = Excerpt(secrets: links.secrets)
    var fetch = links.fetch(waiting.url)
    // The list has said that they are due, whatever their last reply has promised.
    fetch.lifetime = .zero
    fetch.explain = { [silence] response in
      silence.noteAnswer(from: waiting.url.origin)
      let failure = excerpt.failure(of: response)
      let mayPass = failure.isTransient || response.status == HTTPStatus.unauthorized
      return mayPass ? failure : Failure(.missing, failure.description)
    }
    return Resource(fetch) { [self] reply in
      var item = waiting.item
      if reply.status != HTTPStatus.noContent {
        let json = try excerpt.json(in: reply.body)
        guard !json.isNull else { throw Failure.invalidData("the reply is null") }
        try json.checkDecodedSize(against: .item(inDocumentOf: json.size))
        item = item.adding(details: json, base: LinkBase(document: reply.url))
      }
      guard let draft = try draft(of: item, id: waiting.id) else {
        throw Failure.invalidData("neither the item nor its details have an id (fields.id)")
      }
      tally.withLock { made in
        made.count += 1
        made.size += draft.size
        made.check.look(at: item)
      }
      return draft
    }
  }

  /// Nil if the list says no more than its id, or not even that.
  func draft(ofItemAlone waiting: WaitingItem) throws -> Draft? {
    waiting.item.object == nil ? nil : try draft(of: waiting.item, id: waiting.id)
  }

  private func draft(of item: JSONItem, id: String?) throws -> Draft? {
    try mapping.entry(from: item, knownID: id, idPrefix: idPrefix).map { Draft($0) }
  }
}
