import SyncCore
import SyncEngine
import SyncTestSupport
import Testing

struct FilterConfigTests {
  private static let outside = "sources.f.where: it may read only the columns of its own entry"

  private func mistake(in sources: JSON) -> String {
    let all = (["hn": ["type": "hackernews"] as JSON] as JSON).merging(sources)
    do {
      _ = try Config((["sources": all] as JSON).text, path: nil, environment: Environment([:]))
      return ""
    } catch {
      #expect(Failure(error).kind == .usage)
      return "\(error)"
    }
  }

  private static let cases: [(JSON, String)] = [
    (["from": JSON.null], "sources.f.from: name the lists"),
    (
      ["from": ["hn", "hn/tpo"]],
      #"from[1]: no list or source is named "hn/tpo"; did you mean "hn/top"?"#
    ),
    (["from": "f"], "sources.f.from[0]: a filter cannot be made of itself: f → f"),
    (["keep": "1d"], "sources.f.keep: a filter fetches nothing"),
    (["wher": "1"], #"did you mean "where"?"#),
    (["limit": 0], "sources.f.limit: expected a whole number"),
    (["where": "scor > 1"], #"sources.f.where: unknown column "scor"; did you mean "score"?"#),
    (["where": #"author = "someone""#], "single quotes"),
    (["where": "_entry_key > 1"], "unknown column"),
    (["where": "(SELECT mentions('a') FROM (SELECT 1 AS _entry_key))"], "reserved"),
    (["where": "mention('a')"], "mentions('words')"),
    (["where": "mentions('a', 'b')"], "wrong number of arguments"),
    (["where": "score >"], "incomplete input"),
    (["where": "score > ?"], "no parameter"),
    (["where": "count(*) > 1"], "misuse of aggregate"),
    (["where": "1) OR (1"], "syntax error"),
    (["where": "1; DELETE FROM entry"], "expected one expression"),
    (["where": "1 LIMIT 1"], "expected one expression"),
    (["where": "1 /* open"], "expected one expression"),
    (["where": "1\u{0}"], "expected one expression"),
    (["where": "(SELECT count(*) FROM sqlite_master)"], outside),
    (["where": "(SELECT value FROM setting)"], outside),
    (["where": "id IN entries"], outside),
    (["where": "(SELECT count(*) FROM pragma_table_list)"], outside),
    (["where": "(SELECT count(*) FROM dbstat)"], outside),
    (["where": "load_extension('x')"], outside),
    (["where": String(repeating: "1 OR ", count: 30_000) + "1"], "over the limit of 100 KB"),
    (["where": "age < 'soon'"], "expected a duration such as '90m' or '1d' in place of 'soon'"),
    (["where": "age < '2026-01-01'"], "expected a duration"),
    (["where": "age < date('now')"], "expected a duration"),
    (["where": "age / 3600 < '1d'"], "expected a number"),
    (["where": "published_at > '1d'"], "expected a date"),
    (["where": "published_at > '2026'"], "expected a date"),
    (["where": "published_at > '2026-13-01'"], "expected a date"),
    (["where": "published_at > 2026-01-01"], "a date goes in single quotes: '2026-01-01'"),
    (["where": "published_at LIKE '2026%'"], "write date(published_at)"),
    (["where": "score > 300 || mentions('a')"], "write OR"),
    (["where": "mentions('a') || mentions('b')"], "write OR"),
    (["where": "(score > 1) || (age < 5)"], "write OR"),
    (["where": "title LIKE '%a%' || title LIKE '%b%'"], "write OR"),
    (["where": "url ISNULL || NOT score"], "write OR"),
    (["where": "NOT (score > 1 | age < 5)"], "write OR"),
    (["where": "score > 1 & age < 5"], "write AND"),
    (["order_by": "titel"], #"sources.f.order_by: unknown column "titel"; did you mean "title"?"#),
    (["order_by": "score LIMIT 3"], "expected the terms of an ORDER BY"),
    (["order_by": "rank() OVER (ORDER BY score)"], "expected the terms of an ORDER BY"),
  ]

  @Test(arguments: cases) func aMistakeNamesItsKeyAndItsCause(keys: JSON, expected: String) {
    let message = mistake(in: ["f": filter(from: "hn", keys: keys)])
    #expect(message.contains(expected), "\(message)")
  }

  @Test(arguments: [
    "title LIKE '%;%'", "title = '?' -- why?", "", "url GLOB '*:*'",
    "EXISTS (SELECT 1 FROM json_each(details, '$.categories') WHERE value = 'Swift')",
  ])
  func whatOnlyLooksLikeAMistakePasses(condition: String) {
    #expect(mistake(in: ["f": filter(from: "hn", keys: ["where": condition])]) == "")
  }

  @Test func aCycleIsSpelledOut() {
    let sources: JSON = [
      "x": filter(from: "a"), "a": filter(from: "hn", "b"), "b": filter(from: "a"),
    ]
    #expect(
      mistake(in: sources) == "sources.b.from[0]: a filter cannot be made of itself: a → b → a")
  }

  @Test(arguments: [false, true]) func nestingHasALimit(isReversed: Bool) {
    func chain(_ length: Int) -> JSON {
      let links = (1...length).map {
        JSON.Member("f\($0)", filter(from: $0 == 1 ? "hn" : "f\($0 - 1)"))
      }
      return .object(isReversed ? links.reversed() : links)
    }
    #expect(mistake(in: chain(32)) == "")
    #expect(mistake(in: chain(33)).hasSuffix("32 deep at most"))
    #expect(mistake(in: chain(3000)).hasSuffix("32 deep at most"))
  }
}
