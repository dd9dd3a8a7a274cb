import FoundationEssentials
import SyncCore
import SyncTestSupport
import Testing

/// SQL as people write it picks what they mean.
struct ClauseTests {
  private static let cases: [(String, String)] = [
    ("age < '1d'", "new"), ("'1 day' > age", "new"), ("age < '86400'", "new"),
    ("age BETWEEN '1h' AND '1w' AND score > 0", "new"), ("age > 2 * '1w'", "old"),
    ("age NOT BETWEEN '1h' AND '1w'", "old"), ("age / 3600 < '24'", "new"),
    ("published_at > '2020-06-01'", "new"), ("published_at <= '2020-03-04 05:06:07'", "old"),
    ("published_at IN ('2020-03-04T06:06:07+01:00', 5)", "old"),
    ("published_at > datetime('now', '-1 day')", "new"),
    ("published_at < current_date - '1w'", "old"),
    ("coalesce(published_at, '2000-01-01') > strftime('%s', '2020-06-01')", "new"),
    ("published_at > strftime('%s', 'now') - '1d' -- a day", "new"),
    ("date(published_at) = '2020-03-04'", "old"),
    ("date(published_at, 'unixepoch', '+1 day') = '2020-03-05'", "old"),
    ("strftime('%Y', published_at) < 2021", "old"),
    ("strftime('%m-%d', published_at) = '03-04' AND score = 1", "old"),
    ("julianday('now') - julianday(published_at) < 1", "new"),
    ("json_extract(details, '$.length') > '5m'", "new"),
    ("json_extract(details, '$.size') = '5m'", "old"),
    ("json_extract(details, '$.price') < 10", "old"),
    ("CASE WHEN age < '1d' THEN score ELSE 0 END > 0", "new"),
    ("EXISTS (SELECT 1 FROM json_each('[1]') WHERE age < '1d')", "new"),
    ("age < iif(score > 100, '9999d', '1d')", "new"),
    ("age > CASE score WHEN 50 THEN '1d' WHEN 1 THEN '1w' ELSE NULL END", "old"),
    ("iif(score > 1, '1d', '2d') = '2d'", "old"),
    ("coalesce(json_extract(details, '$.size'), 0) = '5m'", "old"),
    ("coalesce(json_extract(details, '$.due'), published_at) > '2021-01-01'", "new"),
    ("coalesce(comment_count, 'none') = 'none'", "new old"),
    ("id IN (1, 'new')", "new"), ("id IN (VALUES ('7'), ('old'))", "old"),
    ("json_extract(details, '$.length') IN (7, 'n/a', '5m')", "old"),
    ("json_extract(details, '$.size') NOT IN ('5m', '2')", "new"),
    ("title || '!' = 'Ölpreis!'", "new"), ("score != ''", "new old"), ("score > 1e+1", "new"),
    ("title LIKE '%öl%'", "new"), ("title LIKE '_LPREIS'", "new"), ("title NOT LIKE 'Ö%'", "old"),
    ("title LIKE '%οδοσ [5*]%'", "old"), ("title LIKE '%!%' ESCAPE '!'", "old"),
    ("lower(title) = 'ölpreis' AND upper('ö') = 'Ö'", "new"),
  ]

  @Test(arguments: cases) func aConditionPicksWhatItSeemsTo(condition: String, ids: String)
    async throws
  {
    let rig = try await Rig()
    let new: JSON = [
      "title": "Ölpreis", "published_at": rig.clock.now - .hours(2), "score": 50, "length": 301,
      "size": 1, "price": "12.50",
    ]
    let old: JSON = [
      "title": "ΟΔΌΣ οδος [5*] 100%", "published_at": "2020-03-04T05:06:07Z", "score": 1,
      "length": 300, "size": "5m", "price": "9.50", "due": "2020-12-31",
    ]
    rig.sandbox.offer("a", [item("new", new), item("old", old)])
    try rig.sandbox.configure([
      "a": rig.sandbox.api("a"), "f": filter(from: "a", keys: ["where": condition]),
    ])
    #expect(try await rig.once().complaints == "")
    #expect(try rig.ids("f") == ids.words)
  }
}
