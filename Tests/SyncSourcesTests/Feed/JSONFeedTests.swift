import SyncCache
import SyncCore
import SyncHTTP
import SyncSources
import Testing

struct JSONFeedTests {
  @Test(arguments: [#""https://jsonfeed.org/version/1.1""#, #""1.1""#, "1"])
  func theVersionMayBeBare(version: String) throws {
    let item = #"{"id": 7, "content_html": "<b>x</b>", "url": "javascript:x"}"#
    let feed = try Feed("\u{FEFF}" + #"{"items": [\#(item), null], "version": \#(version)}"#)
    #expect(feed.entries.map { [$0.id, $0.text, $0.url] } == [["7", "x", nil]])
  }

  @Test func onlyItsHTMLIsDecoded() throws {
    let entry = try entry(#""title": "<b>&amp;</b>", "content_text": "a\n&lt;", "tags": ["&gt;"]"#)
    #expect([entry.title, entry.text] == ["<b>&amp;</b>", "a\n&lt;"])
    #expect(entry.categories == ["&gt;"])
  }

  @Test func anEpisodeInheritsFromItsFeed() throws {
    let entry = try entry(
      #""attachments": [{"url": "1.mp3", "mime_type": "audio/mpeg"}]"#,
      feed: #""title": "T", "home_page_url": "/", "icon": "/i.png", "authors": [{"name": "A"}],"#)
    #expect([entry.author, entry.imageURL] == ["A", "https://example.com/i.png"])
    #expect(
      [entry.detail("feed_title"), entry.detail("site_url")] == ["T", "https://example.com/"])
  }

  @Test func itIsUTF8WhateverTheHeaderSays() throws {
    let url = try #require(WebURL("https://example.com/"))
    let bytes = #"{"version": "1", "items": [], "title": "é"#.utf8 + [0xE9] + #""}"#.utf8
    #expect(try Feed(bytes, charset: "latin1", url: url).title == "é\u{FFFD}")
  }

  private func entry(_ members: String, feed: String = "") throws -> Entry {
    let text = #"{"version": "1.1", \#(feed) "items": [{"id": "1", \#(members)}]}"#
    return try #require(try Feed(text).entries.first)
  }

  @Test func noFieldOfAnItemIsLost() throws {
    let entry = try entry(
      """
      "url": "/1", "external_url": "/target", "summary": "In short", "content_text": "At length",
      "language": "de", "date_modified": "1970-01-02T00:00:00Z", "_own": {"a": [1]}, "base_url": "x",
      "authors": [{"name": "A", "url": "/a"}, {"name": "B"}],
      "attachments": [{"url": "/1.mp3", "title": "Part 1", "duration_in_seconds": 8.7}]
      """)
    #expect(entry.author == "A, B" && entry.text == "At length")
    let expected = """
      {"enclosures":[{"url":"https://example.com/1.mp3","title":"Part 1","duration_seconds":9}],\
      "duration_seconds":9,"external_url":"https://example.com/target","summary":"In short",\
      "language":"de","date_modified":86400,\
      "authors":[{"name":"A","url":"https://example.com/a"},{"name":"B"}],"_own":{"a":[1]}}
      """
    #expect(entry.details == expected)
  }
}
