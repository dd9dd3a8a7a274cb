import SyncCore
import SyncHTTP

/// An item of a page, whose entry is not complete without its details.
struct WaitingItem: Sendable {
  let item: JSONItem
  let url: WebURL
  /// Nil if only its details can tell. Those never change an id that the list has given, since
  /// several items may have the same details, such as their author's.
  let id: String?
  /// Tells it from the list's other items.
  let name: String
  /// Its place on its page.
  let index: Int
  /// Changes when the list changes it.
  let version: Int

  init(_ item: JSONItem, link: DetailTemplate.Link, fields: JSONFields, index: Int) {
    self.item = item
    self.index = index
    url = link.url
    id = fields.id(of: item)
    name = id ?? fields.addingPartsOfID(in: item, to: link.values).hex
    version = item.own.checksum.value
  }
}
