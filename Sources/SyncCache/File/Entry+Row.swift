import SyncSQLite

extension Entry {
  /// The columns that `init(_:)` reads.
  package static let columns: SQL = """
    entry.source AS source, entry.id AS id, entry.kind AS kind, entry.title AS title,
    entry.url AS url, entry.author AS author, entry.text AS text, entry.html AS html,
    entry.published_at AS published_at, entry.image_url AS image_url, entry.score AS score,
    entry.comment_count AS comment_count, entry.details AS details,
    entry.first_seen_at AS first_seen_at, entry.refreshed_at AS refreshed_at,
    entry.edited_at AS edited_at, entry.origin AS origin
    """

  package init(_ row: Row) throws {
    self.init(
      source: try row["source"],
      id: try row["id"],
      kind: Kind(rawValue: try row["kind"]),
      title: try row["title"],
      url: try row["url"],
      author: try row["author"],
      text: try row["text"],
      html: try row["html"],
      publishedAt: try row["published_at"],
      imageURL: try row["image_url"],
      score: try row["score"],
      commentCount: try row["comment_count"],
      details: try row["details"],
      firstSeenAt: try row["first_seen_at"],
      refreshedAt: try row["refreshed_at"],
      editedAt: try row["edited_at"],
      origin: try row["origin"])
  }
}
