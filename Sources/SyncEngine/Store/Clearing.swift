import Glibc
import SyncCache
import SyncCore
import SyncHTTP
import SyncSQLite

// Forgetting on purpose. Quota that is spent and pauses that servers have asked for always stay.
extension Store {
  /// Forgets some sources, lists or URLs, or else everything. As after a logout, none of it is left in the files: the
  /// search index is merged, freed pages are cut off, and a damaged copy goes too.
  package func clear(_ names: [String]) throws {
    try write(makesRoom: true) { db in
      if names.isEmpty { try db.clearAll() }
      for name in names { try db.clear(name) }
    }
    try prune(force: true)
    try write(makesRoom: true) { try $0.mergeSearchIndex() }
    try prune(force: true)
    for path in layout.damagedCopy.sqliteFiles { unlink(path) }
  }
}

extension Connection {

  /// Forgets everything, and releases the database from its config.
  package func clearAll() throws {
    for source in try sourceNames() { try clear(source: source) }
    try run("DELETE FROM response")
    try run("DELETE FROM setting WHERE key = 'config'")
  }

  /// Forgets a source, a list or a URL's responses.
  package func clear(_ name: String) throws {
    let (sources, lists) = (try sourceNames(), try listNames())
    if sources.contains(name) {
      try clear(source: name)
    } else if lists.contains(name) {
      try clear(list: name)
    } else if let url = WebURL(name) {
      // A response's name is its owner, a slash, a blank, its URL's key, a blank and a digest.
      let key = " \(url.cacheKey) "
      let forgotten = try run("DELETE FROM response WHERE instr(name, ?) OR url = ?", key, name)
      let lifted = try run("DELETE FROM pause WHERE kind != 'asked' AND instr(scope, ?)", key)
      guard forgotten + lifted > 0 else {
        throw Failure(.missing, "nothing is saved for \(url.redacted)")
      }
      try schedulePruning()
    } else {
      throw Failure(
        .missing,
        "no list or source is named \(name.quoted); \(name.suggestion(from: (sources + lists).unique()))"
      )
    }
  }

  func clear(source: String) throws {
    try run("DELETE FROM pause WHERE source = ? AND kind != 'asked'", source)
    for list in try rows(
      "SELECT name FROM list WHERE source = ?", source, read: { $0.text(0) ?? "" })
    {
      try clear(list: list)
    }
    try run("DELETE FROM entry WHERE source = ?", source)
    try run("DELETE FROM response WHERE source = ?", source)
    try run("UPDATE source SET account = NULL, key_digest = NULL WHERE name = ?", source)
    try schedulePruning()
  }

  /// Returns a list to never having been loaded, and deletes the entries that were only on it or merged from it.
  func clear(list name: String) throws {
    let key = try state(ofList: name).key
    let ownEntries = """
      SELECT entry FROM listing AS own JOIN list ON list.key = own.list WHERE own.list = ? AND due_at NOTNULL AND NOT EXISTS (
        SELECT 1 FROM listing JOIN list ON list.key = listing.list
        WHERE entry = own.entry AND list.key != own.list AND due_at NOTNULL)
      """
    let entries = try rows(ownEntries, key) { $0.int(0) }
    try reset(list: key)
    for entry in entries {
      for merged in try rows(
        "SELECT list FROM listing WHERE entry = ?", entry, read: { $0.int(0) ?? 0 })
      {
        try reset(list: merged)
      }
      try run("DELETE FROM entry WHERE key = ?", entry)
    }
    try run(
      "DELETE FROM pause WHERE kind = 'gone' AND source = (SELECT source FROM list WHERE key = ?)",
      key)
    try schedulePruning()
  }

  /// Takes the entries off a list, and leaves its times to say why.
  func empty(list key: Int) throws {
    guard try run("DELETE FROM listing WHERE list = ?", key) > 0 else { return }
    try run(
      "UPDATE list SET entry_count = 0, has_more = 0, cursor = NULL, paged_at = NULL WHERE key = ?",
      key)
    try raiseRevision(ofList: key)
  }

  private func reset(list key: Int) throws {
    try empty(list: key)
    try run(
      """
      UPDATE list SET refreshed_at = NULL, stale_at = NULL, expires_at = NULL, due_at = min(due_at, 0), last_error = NULL,
        attempted_at = NULL, failures = 0, thorough_at = NULL, memo = NULL WHERE key = ?
      """, key)
  }
}
