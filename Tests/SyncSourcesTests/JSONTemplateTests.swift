import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncHTTP
import Testing

@testable import SyncSources

struct JSONTemplateTests {
  private func entries(of document: JSON, _ keys: JSON) throws -> [Entry] {
    let context = ConfigContext(environment: Environment([:]), folder: "/")
    let mapping = try JSONMapping(ConfigValue(keys, path: "", context: context))
    return try mapping.batch(in: JSONSlice(document)).items.compactMap(\.draft?.entry)
  }

  private func entry(_ column: String, _ template: JSON, a value: JSON, b other: JSON = "b".json)
    throws
    -> Entry
  {
    let item: JSON = ["id": 1, "a": value, "b": other]
    return try #require(entries(of: [item].json, ["fields": [column: template] as JSON]).first)
  }

  @Test func aTemplateNeedsAllOfItsValuesAndLeavesThemInTheDetails() throws {
    let templates = ["{/a} {and: {/b}}", "/b"].json
    let whole = try entry("title", templates, a: .number("3.40"), b: .bool(true))
    #expect(whole.title == "3.40 {and: true}" && whole.details == #"{"a":3.40,"b":true}"#)
    for nothing in [.null, " ".json, [1].json] as [JSON] {
      #expect(try entry("title", templates, a: nothing).title == "b")
    }
  }

  @Test(
    arguments: [
      (
        "https://a.example/{/a}?q={/a}", "x/y z&é",
        "https://a.example/x%2Fy%20z%26%C3%A9?q=x%2Fy%20z%26%C3%A9"
      ),
      ("{/a}", "https://b.example/x?y", "https://b.example/x?y"),
      ("https://{/a}.a.example/", "de", "https://de.a.example/"),
      ("https://{/a}.a.example/", "b.example/", nil),
      ("https://a.example/x/{/a}", "..", nil), ("https://a.example/x/.{/a}", ".", nil),
      ("https://a.example/x/{/a}", "../admin", nil),
      ("https://a.example/x/{/a}", "...", "https://a.example/x/..."),
      ("https://a.example/?q={/a}", "..", "https://a.example/?q=.."),
    ] as [(String, String, String?)])
  func aValueKeepsItsPlaceInAURL(template: String, value: String, url: String?) throws {
    #expect(try entry("url", template.json, a: value.json).url == url)
  }

  @Test func aLinkInHTMLIsAURLToo() throws {
    let template = #"<a title="{/a}" href="/u/{/a}">{/a}</a><img src='{/b}'>"#.json
    let html = try entry("html", template, a: "x/&".json, b: "/i?a&b".json).html
    #expect(html == #"<a title="x/&amp;" href="/u/x%2F%26">x/&amp;</a><img src='/i?a&amp;b'>"#)
    #expect(try entry("html", template, a: "..".json).html == nil)
  }

  @Test(arguments: [
    "<video poster='/i/{/a}'>", "<img data-src='/i/{/a}'>", "<img SRCSET='/i 1x, /i/{/a} 2x'>",
  ])
  func soIsThatOfAPicture(template: String) throws {
    let html = try entry("html", template.json, a: "x/y?z".json).html
    #expect(html == template.replacing("{/a}", with: "x%2Fy%3Fz"))
    #expect(try entry("html", template.json, a: "..".json).html == nil)
  }

  @Test(arguments: 1...300) func noValueSteersAURLOrBecomesMarkup(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let pieces = [
      ".", ".", "/", "\\", "%2e", "?", "#", "@", ":", "\0", " ", "x", "<", "\"", "'", "&", "。",
    ]
    func value() -> JSON {
      (0...random.int(0...3)).map { _ in pieces[random.int(0...pieces.count - 1)] }.joined().json
    }
    let (a, b) = (value(), value())
    if let url = try entry("url", "https://a.example/x/{/a}/{/b}".json, a: a, b: b).url.flatMap({
      WebURL($0)
    }) {
      #expect(url.text.hasPrefix("https://a.example/x/") && url.path.parts("/").count == 4)
      #expect(url.query.isEmpty)
    }
    if let url = try entry("url", "https://{/a}.a.example/".json, a: a).url.flatMap({ WebURL($0) })
    {
      #expect(url.isWithin(domain: "a.example"))
    }
    if let html = try entry("html", "<p title='{/a}'>{/b}</p>".json, a: a, b: b).html {
      #expect(html.filter { "<>'\"".contains($0) } == "<''><>")
    }
  }

  @Test(arguments: [
    ("title", "{name}", "did you mean {/name}?"), ("title", "{/a} {b.c}", "did you mean {/b/c}?"),
    ("title", "{/a} {/b", "lacks its }"),
    ("url", "https://a.example{/a}", "cannot choose its domain"),
    ("url", "https://{/a}/x", "cannot choose its domain"),
    ("url", "//{/a}.com", "cannot choose its domain"),
    ("url", "{/a}://a.example", "cannot choose its domain"),
    ("html", "<{/a}>", "attribute's quotes"),
    ("html", "<a href='https://a.example{/a}'>", "cannot choose its domain"),
    ("html", "<a href={/a}>", "attribute's quotes"),
  ])
  func aMistakeIsNamed(column: String, template: String, problem: String) {
    let failure = #expect(throws: Failure.self) { try entry(column, template.json, a: "a".json) }
    #expect(failure?.description.contains(problem) == true)
  }

  @Test func keysAreIDsAndNoValueIsLost() throws {
    let table: JSON = [
      "tin": ["eur": 2] as JSON, "USD": 1, "own": ["id": 7] as JSON, "gone": JSON.null,
    ]
    let keys: JSON = ["items_by_id": "", "fields": ["title": ["{/id}: {}", "{/id}!"]] as JSON]
    let made = try entries(of: table, keys).map { "\($0.id) \($0.title ?? "") \($0.details)" }
    #expect(made == [#"tin tin! {"eur":2}"#, #"USD USD: 1 {"value":1}"#, #"own 7! {"id":7}"#])
    #expect(try entries(of: .array([]), keys).isEmpty)
  }
}
