import SyncCache
import SyncPresent
import Testing

struct HeadlineTests {
  @Test(arguments: [
    ("item", #"{"now": {"rain": 0, "sky": "a\nb"}, "x": null}"#, "rain 0 · sky a b"),
    (
      "north:tin", #"{"a": 1, "b": true, "c": [2, 3], "d": 4, "e": 5}"#,
      "tin · a 1 · b true · c 2, 3 · d 4"
    ),
    ("7", #"{"a": {}}"#, "7"),
  ])
  func anItemWithoutWordsShowsItsFirstValues(id: String, details: String, headline: String) {
    var entry = Entry(source: "shops", id: id, kind: .item)
    entry.details = details
    entry.origin = "shops/north"
    #expect(entry.headline == headline)
    #expect(EntryFacts(entry).inBrief(withOrigin: true) == ["shops/north"])
  }
}
