import FoundationEssentials
import SyncCore
internal import SyncSQLite

// Handing what is stored to another name. Lists and entries keep their keys and identities, so
// arrivals and cursors follow by themselves.
extension Tables {
  /// Whatever has the new name must never have been loaded.
  package func renameSource(_ old: String, to new: String) throws {
    try db.run("DELETE FROM list WHERE source = \(new)")
    try db.run("DELETE FROM response WHERE source = \(new) AND role != 'image'")
    try sources.delete(new)

    let newName: SQL = "\(new) || substr(name, length(\(old)) + 1)"
    try raiseRevisions(ofListsShowing: "(SELECT key FROM entry_content WHERE source = \(old))")
    try db.run("UPDATE response SET name = \(newName) WHERE source = \(old) AND role != 'image'")
    try db.run("UPDATE list SET name = \(newName), source = \(new) WHERE source = \(old)")
    try db.run(
      "UPDATE source SET first_name = coalesce(first_name, name), name = \(new) WHERE name = \(old)"
    )
    try db.run("UPDATE OR REPLACE quota SET source = \(new) WHERE source = \(old)")
    for table: SQL in ["entry_content", "keeping", "kept", "article", "response", "pause"] {
      try db.run("UPDATE \(table) SET source = \(new) WHERE source = \(old)")
    }
  }

  /// Gives a list's entries to another source, or ids with another start. The list keeps its name.
  package func moveEntries(
    of list: ListTable.Label, to source: String, idPrefix: String, at now: Date
  ) throws {
    let oldPrefix = list.idPrefix ?? ""
    guard source != list.source || idPrefix != oldPrefix else { return }
    let entries: SQL = "(SELECT key FROM entry_state WHERE home = \(list.key))"
    try raiseRevisions(ofListsShowing: entries)
    try db.run(
      """
      UPDATE OR IGNORE entry_content SET source = \(source),
        id = \(idPrefix) || substr(id, length(\(oldPrefix)) + 1),
        alias = \(idPrefix) || substr(alias, length(\(oldPrefix)) + 1)
      WHERE key IN \(entries)
      """)
    try db.run(
      """
      UPDATE article SET source = \(source)
      WHERE source = \(list.source) AND url IN (SELECT url FROM entry_content WHERE key IN \(entries))
      """)
    try responses.delete(of: list.key)
    try db.run(
      "UPDATE list SET source = \(source), id_prefix = \(idPrefix) WHERE key = \(list.key)")
    try kept.move(entries, from: list.source, to: source, at: now)
  }

  private func raiseRevisions(ofListsShowing entries: SQL) throws {
    try evaluations.forgetAll()
    for list in try db.ints("SELECT DISTINCT list FROM listing WHERE entry IN \(entries)") {
      try lists.raiseRevision(of: list)
    }
  }
}
