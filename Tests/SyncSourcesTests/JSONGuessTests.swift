import SyncCore
import SyncFakeOrigin
import SyncHTTP
import Testing

@testable import SyncSources

struct JSONGuessTests {
  private func guess(_ text: String) throws -> JSON? {
    JSONGuess.keys(for: try JSONSlice(Array(text.utf8)))?.compacted
  }

  @Test(
    arguments: [
      (
        #"[{"id": 1, "url": "http://a/api", "html_url": "http://a/1", "name": "One", "tag_name": "v1", "author": {"login": "x"}, "assets": [{"id": 5}]}, {"id": 2, "name": "", "tag_name": "v2", "html_url": "http://a/2"}]"#,
        #"{"fields": {"id": "/id", "title": ["/name", "/tag_name"], "url": "/html_url", "author": "/author/login"}}"#
      ),
      (
        #"[{"user_id": 1, "short_id": "a", "content": "<p>x</p>"}, {"user_id": 1, "short_id": "b"}]"#,
        #"{"fields": {"id": "/short_id", "html": "/content"}}"#
      ),
      (
        #"{"data": {"children": [{"kind": "t3", "data": {"id": "a", "title": "x", "numComments": 2}}]}}"#,
        #"{"items": "/data/children", "fields": {"id": "/data/id", "title": "/data/title", "comment_count": "/data/numComments"}}"#
      ),
      (
        #"{"included": [{"id": "a long one, and another"}], "data": [{"id": 1}], "links": {"next": "?p=2"}}"#,
        #"{"items": "/data", "fields": {"id": "/id"}, "next": "/links/next"}"#
      ),
      (#"{"errors": [], "results": []}"#, #"{"items": "/results"}"#),
      (
        #"{"users": [{"id": 1, "name": "someone with a very long name indeed"}], "topics": [{"id": 1, "title": "a", "likes": 1}]}"#,
        #"{"items": "/topics", "fields": {"id": "/id", "title": "/title", "score": "/likes"}}"#
      ),
      (
        #"{"feed": [{"post": {"uri": "at://1", "record": {"text": "a"}}}]}"#,
        #"{"items": "/feed", "fields": {"id": "/post/uri", "text": "/post/record/text"}}"#
      ),
      (
        #"{"id": 1, "name": "a", "items": [{"id": 2}]}"#,
        #"{"items": "/items", "fields": {"id": "/id"}}"#
      ),
      ("[3, 1, 2]", #"{"fields": {"id": ""}}"#),
      (
        #"{"id": 1, "name": "v1", "assets": [{"id": 2, "name": "a.zip"}]}"#,
        #"{"item": "", "fields": {"title": "/name"}}"#
      ),
      (
        #"{"current": {"time": "2001-09-09T01:45"}, "hourly": {"rain": [0, 1]}}"#,
        #"{"item": "", "fields": {"published_at": "/current/time"}}"#
      ),
      (
        #"{"copper": {"eur": 8.5}, "tin": {"eur": 29}}"#,
        #"{"items_by_id": "", "fields": {"title": "{/id}: eur {/eur}"}}"#
      ),
      (
        #"{"base": "EUR", "rates": {"GBP": 0.85, "USD": 1.1}}"#,
        #"{"items_by_id": "/rates", "fields": {"title": "{/id}: {}"}}"#
      ),
      (
        #"{"rain": 0, "wind": 3}"#,
        #"{"item": "", "fields": {"title": "rain {/rain} · wind {/wind}"}}"#
      ),
      (
        #"{"data": {"result": [{"metric": {"job": "a", "host": "b"}, "value": [1, "0"]}]}}"#,
        #"{"items": "/data/result", "fields": {"id": "{/metric/job} {/metric/host}", "title": "{/metric/job} {/metric/host}: {/value/1}"}}"#
      ),
      (
        #"[{"symbol": "A", "price": "1.5"}, {"symbol": "B", "price": "2"}]"#,
        #"{"fields": {"id": "/symbol", "title": "{/symbol}: {/price}"}}"#
      ),
      (
        #"[{"name": "v1", "id": "ab"}, {"name": "v2", "id": "ab"}]"#,
        #"{"fields": {"id": "/name", "title": "/name"}}"#
      ),
      (
        #"[{"name": "main", "commit": {"id": "ab"}}]"#,
        #"{"fields": {"id": "/name", "title": "/name"}}"#
      ),
      (#"[{"a": 1}, {"a": 1}]"#, nil),
      ("1", nil),
    ] as [(String, String?)])
  func theUsualShapesAreKnown(document: String, keys: String?) throws {
    #expect(try guess(document)?.text == keys.flatMap(JSON.init(text:))?.text)
  }

  @Test func aLongKeyIsNotRepeatedForAllThatItHolds() throws {
    let inner = JSON.object((1...100).map { JSON.Member("k\($0)", 1.json) })
    let document: JSON = [String(repeating: "k", count: 1000): inner]
    #expect(try JSONSurvey(JSONSlice(document.bytes)).places.count == 1)
  }

  @Test(arguments: 1...300) func whateverIsGuessedWorks(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let keys = ["id", "data", "title", "a/b", "x_id", "url", "next", "", "0", "name", " id "]
    func value(depth: Int) -> JSON {
      switch random.int(depth > 3 ? 0...2 : depth == 0 ? 3...4 : 0...4) {
      case 0: return .null
      case 1: return random.int(0...9).json
      case 2: return ["", "x", "/y"][random.int(0...2)].json
      case 3: return .array((0..<random.int(0...3)).map { _ in value(depth: depth + 1) })
      default:
        return .object(
          (0..<random.int(0...4)).map { _ in
            JSON.Member(keys[random.int(0...keys.count - 1)], value(depth: depth + 1))
          })
      }
    }
    let document = value(depth: 0)
    guard let guessed = try guess(document.text) else { return #expect(document.array != nil) }
    let context = ConfigContext(environment: Environment([:]), folder: "/")
    let mapping = try JSONMapping(ConfigValue(guessed, path: "", context: context))
    let slice = try JSONSlice(document.bytes)
    let page = try mapping.batch(in: slice)
    #expect(page.warnings.map(\.description) == [], "\(document.text)")
  }
}
