import SyncSQLite

extension Comment {
  /// The columns that `init(_:)` reads.
  package static let columns: SQL = """
    id, parent_id, depth, removed, author, text, html, published_at
    """

  package init(_ row: Row) throws {
    try self.init(id: row["id"], parentID: row["parent_id"], depth: row["depth"])
    isRemoved = try row["removed"]
    author = try row["author"]
    text = try row["text"]
    html = try row["html"]
    publishedAt = try row["published_at"]
  }
}
