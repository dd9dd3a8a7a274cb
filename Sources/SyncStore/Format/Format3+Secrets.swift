import SyncCore
internal import SyncSQLite

// Earlier formats stored the `RandomParts` of configured URLs.
extension Format3 {
  static func hideRandomParts(_ db: Connection) throws {
    try hideInIDs(db)
    try hideInPosts(db)
    try hideInResponses(db)
    try hideInPauses(db)
    let lists: [(key: Int, title: String?, error: String?)] = try db.rows(
      "SELECT key, title, last_error FROM list"
    ) { try ($0["key"], $0["title"], $0["last_error"]) }
    for list in lists {
      try db.run(
        """
        UPDATE list SET
          title = \(list.title.map(hidingInURLs)), last_error = \(list.error.map(hidingInURLs))
        WHERE key = \(list.key)
        """)
    }
    try db.run("DELETE FROM answer")
  }

  /// An entry keeps its identity, so it does not arrive again.
  private static func hideInIDs(_ db: Connection) throws {
    let entries: [(key: Int, id: String)] = try db.rows(
      "SELECT key, id FROM entry_content WHERE kind = 'url'"
    ) { try ($0["key"], $0["id"]) }
    for (key, id) in entries {
      let hidden = RandomParts.hiding(inURL: id)
      guard hidden != id else { continue }
      try db.run("UPDATE entry_content SET id = \(hidden), url = \(hidden) WHERE key = \(key)")
      try db.run("UPDATE OR IGNORE article SET url = \(hidden) WHERE url = \(id)")
      try db.run("DELETE FROM failed_download WHERE url = \(id)")
    }
  }

  /// A post may have its feed's token in its id, and in the links to its site and its base.
  private static func hideInPosts(_ db: Connection) throws {
    // Of a feed's pages, the first has the shortest name.
    let feeds: [(source: String, name: String)] = try db.rows(
      """
      SELECT source, name FROM (
        SELECT source, line.name, min(length(line.name)) FROM receipt_line AS line
          JOIN list AS l ON l.key = list GROUP BY list
        UNION SELECT source, name, 0 FROM response WHERE role = 'ordinary'
          AND key NOT IN (SELECT response FROM list_response))
      WHERE source IN (SELECT name FROM source WHERE type = 'feed')
      """
    ) { try ($0["source"], $0["name"]) }
    let tokens = Dictionary(grouping: feeds, by: \.source).mapValues { feeds in
      Set(feeds.flatMap { $0.name.parts(" ") }.flatMap(RandomParts.all(inURL:)))
    }
    for (source, tokens) in tokens where !tokens.isEmpty {
      try hide(tokens, inPostsOf: source, db)
    }
  }

  private static func hide(_ tokens: Set<String>, inPostsOf source: String, _ db: Connection) throws
  {
    let posts: [(key: Int, links: String)] = try db.rows(
      """
      SELECT key, printf('%s %s %s %s', id, alias,
        json_extract(details, '$.site_url'), json_extract(details, '$.base_url')) AS links
      FROM entry_content WHERE source = \(source)
      """
    ) { try ($0["key"], $0["links"]) }
    for (key, links) in posts {
      for token in tokens.intersection(links.parts(" ").flatMap(RandomParts.all(inURL:))) {
        func hidden(_ path: String) -> SQL {
          "\(path), replace(json_extract(details, \(path)), \(token), \(RandomParts.label(of: token)))"
        }
        try db.run(
          """
          UPDATE OR IGNORE entry_content SET
            id = replace(id, \(token), \(RandomParts.blank)),
            alias = replace(alias, \(token), \(RandomParts.blank)),
            details = json_replace(details, \(hidden("$.site_url")), \(hidden("$.base_url")))
          WHERE key = \(key)
          """)
      }
    }
  }

  /// A name is the source, a slash, the URL's key and its variant, with blanks between those.
  private static func hideInResponses(_ db: Connection) throws {
    let responses: [(key: Int, name: String, url: String)] = try db.rows(
      "SELECT key, name, url FROM response WHERE source NOTNULL AND role != 'image'"
    ) { try ($0["key"], $0["name"], $0["url"]) }
    for (key, name, url) in responses {
      let hiddenURL = RandomParts.hiding(inURL: url)
      guard hiddenURL != url, let cacheKey = name.parts(" ").dropLast().last else { continue }
      let hiddenKey = RandomParts.hiding(inURL: cacheKey)
      let hiddenName = name.replacing(cacheKey, with: hiddenKey)
        .replacing(Checksum(url).hex, with: Checksum(hiddenURL).hex)
      try db.run(
        """
        UPDATE response SET name = \(hiddenName), url = \(hiddenURL), final_url = CASE final_url
          WHEN \(Checksum(cacheKey).value) THEN \(Checksum(hiddenKey).value) ELSE final_url END
        WHERE key = \(key)
        """)
      for part in RandomParts.all(inURL: url) {
        try db.run(
          """
          DELETE FROM response WHERE key = \(key) AND role = 'ordinary' AND (
            instr(head, \(part)) OR instr(etag, \(part))
            OR (SELECT instr(data, \(Array(part.utf8))) FROM body WHERE key = \(key)))
          """)
      }
    }
    try db.run("DELETE FROM body WHERE key NOT IN (SELECT key FROM response)")
    try db.run("DELETE FROM list_response WHERE response NOT IN (SELECT key FROM response)")
  }

  private static func hideInPauses(_ db: Connection) throws {
    let pauses: [(scope: String, reason: String)] = try db.rows(
      "SELECT scope, reason FROM pause WHERE source NOTNULL AND scope NOT GLOB ' * image'"
    ) { try ($0["scope"], $0["reason"]) }
    for (scope, reason) in pauses {
      try db.run(
        """
        UPDATE pause SET scope = \(hidingInURLs(scope)), reason = \(hidingInURLs(reason))
        WHERE scope = \(scope)
        """)
    }
  }

  private static func hidingInURLs(_ text: String) -> String {
    text.parts(" ").map(RandomParts.hiding(inURL:)).joined(separator: " ")
  }
}
