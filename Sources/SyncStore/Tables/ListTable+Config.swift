import FoundationEssentials
import SyncCore
internal import SyncSQLite

// Following the config: which lists there are, under which names and definitions.
extension ListTable {
  /// How a config describes a list.
  package struct Description: Sendable {
    package let name: String
    package let source: String
    /// The list's place in the config.
    package let rank: Int
    package let title: String?
    package let pageSize: Int
    /// A filter is made of other lists, and so is never due itself.
    package let isFilter: Bool
    /// A list that is there already keeps its own.
    package var keepsPageSize = false

    package init(
      name: String, source: String, rank: Int, title: String?, pageSize: Int, isFilter: Bool
    ) {
      self.name = name
      self.source = source
      self.rank = rank
      self.title = title
      self.pageSize = pageSize
      self.isFilter = isFilter
    }

    fileprivate var firstDueTime: Date? { isFilter ? nil : Date(unixSeconds: 0) }
  }

  /// Cursors know a list by its key, so none is used twice.
  private static let nextKey: SQL = """
    1 + max(
      (SELECT coalesce(max(key), 0) FROM list),
      (SELECT value FROM setting WHERE key = 'last_deleted_list'))
    """

  /// Adds a list, which is then due, or brings its description up to date.
  package func describe(_ list: Description, storedAs stored: Label?) throws {
    guard let stored else {
      try db.run(
        """
        INSERT INTO list (key, name, source, rank, title, page_size, due_at) VALUES (
          \(Self.nextKey), \(list.name), \(list.source), \(list.rank), \(list.title),
          \(list.pageSize), \(list.firstDueTime))
        """)
      return
    }
    let pageSize = list.keepsPageSize ? stored.pageSize : list.pageSize
    let title = list.title ?? stored.title
    guard (list.rank, pageSize, title) != (stored.rank, stored.pageSize, stored.title) else {
      return
    }
    try db.run(
      """
      UPDATE list SET rank = \(list.rank), page_size = \(pageSize), title = \(title)
      WHERE key = \(stored.key)
      """)
  }

  /// For a list whose definition has changed. It is due then.
  package func redefine(_ list: Description, as digest: String) throws {
    try db.run(
      """
      UPDATE list SET definition = \(digest), due_at = \(list.firstDueTime),
        attempted_at = NULL, failures = 0, fully_refreshed_at = NULL, paged_at = NULL,
        wanted_size = NULL, built_from = NULL
      WHERE name = \(list.name)
      """)
    if list.isFilter { try EvaluationTable(db: db).forget(state(of: list.name).key) }
    try db.run(
      """
      DELETE FROM source_state
      WHERE list = (SELECT key FROM list WHERE name = \(list.name)) AND NOT is_lasting
      """)
  }

  package func identify(_ name: String, requests: String, idPrefix: String?) throws {
    try db.run(
      "UPDATE list SET requests = \(requests), id_prefix = \(idPrefix) WHERE name = \(name)")
  }

  /// Frees a name, by giving its list one that no config can give.
  package func setAside(_ name: String) throws {
    try db.run("UPDATE list SET name = name || ':' || key WHERE name = \(name)")
  }

  package func rename(_ key: Int, to name: String) throws {
    try setAside(name)
    try db.run("UPDATE list SET name = \(name) WHERE key = \(key)")
  }

  /// Puts a list in the place of one on which nothing has arrived yet.
  package func replace(_ unloaded: Int, by key: Int) throws {
    guard let name = try db.text("SELECT name FROM list WHERE key = \(unloaded)") else {
      return
    }
    try db.run(
      """
      UPDATE list SET (source, rank, title, page_size, definition, requests, fully_refreshed_at) = (
        SELECT source, rank, title, page_size, definition, requests, NULL FROM list
        WHERE key = \(unloaded))
      WHERE key = \(key)
      """)
    try ListingTable(db: db).apply(Reordering(), to: unloaded)
    try db.run("DELETE FROM listing WHERE list = \(unloaded)")
    try db.run("DELETE FROM list WHERE key = \(unloaded)")
    try rename(key, to: name)
  }
}
