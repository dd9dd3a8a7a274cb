/// Names an entry across sources.
package struct EntryKey: Sendable, Hashable {
  package let source: String
  package let id: String

  package init(source: String, id: String) {
    self.source = source
    self.id = id
  }
}

extension Entry {
  package var key: EntryKey { EntryKey(source: source, id: id) }
}
