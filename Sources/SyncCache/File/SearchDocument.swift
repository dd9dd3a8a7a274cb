/// The numbers under which the search index has its documents. They are stored.
///
/// An entry goes by its key. Articles and comments have ranges far above those, which lets a query
/// ask for one kind.
package enum SearchDocument {
  /// To which an article's key is added.
  package static let firstArticle = 1 << 40
  package static let firstComment = 1 << 41
  /// More than `max_comments` can be.
  package static let slotsPerThread = 1 << 17

  package static func article(_ key: Int) -> Int { firstArticle + key }

  package static func comment(inSlot slot: Int, on entry: Int) -> Int {
    firstComment + entry * slotsPerThread + slot
  }
}
