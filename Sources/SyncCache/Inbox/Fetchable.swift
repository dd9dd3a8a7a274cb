/// What the worker can get of one of a source's entries, by its id. The raw values are stored.
package enum Fetchable: String, Sendable {
  case entry
  /// Only that of an entry which is stored.
  case article
  case nothing
}
