// Which entries each list has had, and in which order they came.
extension Format2 {
  static let arrivals = """
    -- A row outlasts its entry, and holds nothing of it that could be read.
    CREATE TABLE arrival (
      list INTEGER NOT NULL, seq INTEGER NOT NULL,
      identity INTEGER NOT NULL,
      entry INTEGER NOT NULL,   -- its key, while the entry with that key has this identity
      origin INTEGER NOT NULL,  -- the fetched list that it came from
      link INTEGER,             -- under `unique`: a checksum of its link
      arrived_at INTEGER,       -- NULL if its link had arrived before
      forget_at INTEGER,        -- NULL until the list has been written without it
      is_cut_off INTEGER NOT NULL DEFAULT 0,  -- it has left because its origin is away
      PRIMARY KEY (list, seq)
    ) WITHOUT ROWID;
    INSERT INTO arrival (list, seq, identity, entry, origin, arrived_at)
      SELECT list, \(microseconds) + row_number() OVER (ORDER BY list, position), identity, entry,
        list, first_seen_at
      FROM listing
        CROSS JOIN entry_state AS s ON s.key = entry CROSS JOIN entry_content AS c ON c.key = entry
      WHERE position > 0;
    INSERT INTO setting SELECT 'last_arrival', max(seq) FROM arrival;

    -- Also for the library. `entry` is NULL while it is not stored.
    CREATE VIEW arrival_log AS
      SELECT list, seq, link, arrived_at, forget_at ISNULL AS is_on_list, is_cut_off,
        (SELECT key FROM entry_state WHERE key = a.entry AND identity = a.identity) AS entry
      FROM arrival AS a;

    CREATE VIEW arrivals AS
      SELECT seq, l.name AS list, e.source, id, arrived_at
      FROM list_state AS l
        JOIN arrival AS a ON a.list = l.key
        JOIN entry_state AS s ON s.key = a.entry AND s.identity = a.identity
        JOIN entry AS e ON e.key = a.entry
      WHERE arrived_at NOTNULL AND e.expires_at > \(Format1.now);

    """

  private static let microseconds =
    "CAST((julianday('now') - julianday('1970-01-01')) * 86400e6 AS INTEGER)"
}
