import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import Testing

struct FeedTests {
  private func feed(bytes: [UInt8], charset: String? = nil) throws -> Feed {
    try Feed(
      bytes, charset: charset,
      url: try #require(WebURL("https://example.com/blog/feed?token=hidden")))
  }

  private func feed(_ text: String) throws -> Feed { try feed(bytes: Array(text.utf8)) }
  private func rss(_ items: String) -> String {
    "<rss><channel><title>T</title>\(items)</channel></rss>"
  }
  private func problem(_ text: String) -> String {
    Result { try feed(text) }.failure?.description ?? "no failure"
  }

  @Test func readsRSSAsItIsPublished() throws {
    let item = """
      <item><title>Q&A: caf&eacute; &amp;amp; Vec&lt;T&gt;\u{B}</title><link>post/1</link>
      <description><![CDATA[<p>One &amp; two</p><p>three<script>x()</script></p>]]></description>
      <author>ann@example.com (Ann Lee)</author><pubDate>Sun, 9 Sep 2001 01:46:40 GMT</pubDate>
      <enclosure url="/1.mp3" type="audio/mpeg" length="12"/><media:thumbnail url="1.jpg"/></item>
      """
    let entry = try #require(try feed("\n\n<?xml version=\"1.0\"?>" + rss(item)).entries.first)
    #expect(entry.title == "Q&A: café & Vec<T>")
    #expect(entry.url == "https://example.com/blog/post/1")
    #expect(entry.text == "One & two\n\nthree")
    #expect(entry.author == "Ann Lee")
    #expect(entry.publishedAt?.unixSeconds == 1_000_000_000)
    #expect(entry.imageURL == "https://example.com/blog/1.jpg")
    #expect(
      entry.details
        == #"{"enclosures":[{"url":"https://example.com/1.mp3","type":"audio/mpeg","length":12}]}"#)
  }

  @Test func readsAtomWithBasesAndXHTML() throws {
    let text = """
      <a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:base="/x/"><a:author><a:name>Bo</a:name></a:author>
      <a:entry xml:base="y/"><a:id>1</a:id><a:title type="html">&lt;b>A&lt;/b> &amp;amp; B</a:title>
      <a:link rel="replies" href="no"/><a:link href="z"/><a:updated>2001-09-09T03:46:40+02:00</a:updated>
      <a:content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>a &lt; b<br/>c</p></div></a:content></a:entry></a:feed>
      """
    let entry = try #require(try feed(text).entries.first)
    #expect(
      [entry.title, entry.url, entry.author] == ["A & B", "https://example.com/x/y/z", "Bo"])
    #expect([entry.html, entry.text] == ["<p>a &lt; b<br>c</p>", "a < b\nc"])
    #expect(entry.publishedAt?.unixSeconds == 1_000_000_000)
  }

  @Test func readsRDFAndJSONFeed() throws {
    let rdf = """
      <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
      <channel><title>R</title></channel><item rdf:about="urn:1"><title>One</title></item></rdf:RDF>
      """
    #expect(try feed(rdf).entries.map(\.id) == ["urn:1"])
    let json =
      #"{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": 7, "content_html": "<b>x</b>", "url": "javascript:x"}]}"#
    #expect(try feed(json).entries.map { [$0.id, $0.text, $0.url] } == [["7", "x", nil]])
  }

  @Test func takesTheCharsetFromTheHeaderTheDeclarationOrAMark() throws {
    func document(_ start: String) -> [UInt8] {
      Array("\(start)<rss><channel><title>".utf8) + [0xC4, 0xE0] + "</title></channel></rss>".utf8
    }
    #expect(try feed(bytes: document(""), charset: "windows-1251").title == "Да")
    #expect(
      try feed(bytes: document("<?xml version='1.0' encoding='windows-1251'?>")).title == "Да")
    #expect(try feed(bytes: [0xFF, 0xFE] + rss("").utf8.flatMap { [$0, 0] }).title == "T")
  }

  @Test(arguments: [
    ("<title>Why Vec<T> rocks</title>", "Why Vec<T> rocks"),
    ("<description><p>a<img src='x'><br>b</description>", "a\nb"),
    (
      "<description><![CDATA[<style>p {}</style><section><p>Body</p></section>]]></description>",
      "Body"
    ),
    ("<title>a < b</TITLE></b>", "a < b"),
    ("<title><![CDATA[a<b" + String(repeating: " =", count: 600) + "]]></title>", "a<b ="),
  ])
  func sloppyMarkupCostsNoOtherPost(_ content: String, start: String) throws {
    let document =
      "<b>Warning</b>: x<?xml version='1.0'?>"
      + rss("<item>\(content)</item><item><title>Next</title></item>")
      + "<p>junk"
    let entries = try feed(document).entries
    #expect(entries.count == 2 && entries.last?.title == "Next")
    #expect((entries.first?.title ?? entries.first?.text)?.hasPrefix(start) == true)
  }

  @Test func expandsNoEntityAndLeaksNoSecret() throws {
    let doctype = #"<!DOCTYPE rss [<!ENTITY x SYSTEM "file:///etc/hostname"><!ENTITY y "&x;&x;">]>"#
    let entry = try feed(doctype + rss("<item><title>&x; &y;</title><link>#1</link></item>"))
      .entries.first
    #expect([entry?.title, entry?.url] == ["&x; &y;", "https://example.com/blog/feed#1"])
  }

  @Test func namesWhatIsWrongWithADocument() {
    #expect(problem(String(rss("<item><title>A</title></item>").dropLast(9))).contains("cut off"))
    #expect(
      problem(
        #"<!DOCTYPE html><html><head><link rel="alternate" type="application/rss+xml" href="/rss">"#
      ).contains(
        "https://example.com/rss"))
    #expect(problem(rss(String(repeating: "<a>", count: 5000))).contains("nested more than"))
    #expect(
      problem(rss("<a " + (0..<600).map { "a\($0)='1'" }.joined(separator: " ") + "/>")).contains(
        "attributes"))
    #expect(problem(#"{"items": []}"#).contains("not a JSON Feed"))
    #expect(problem(rss("<item><title>A</title><item><title>B</title></item>")).contains("broken"))
    #expect(problem(" ").contains("empty"))
  }

  @Test(arguments: [
    "2001-09-09T01:46:40Z", "2001-09-09 01:46:40", "2001-09-08t20:46:40.123-05:00",
    "2001/09/09 01:46:40 UTC",
    "Sun, 09 Sep 2001 01:46:40 GMT", "Sunday, 9 September 2001 3:46:40 +0200",
    "Sat, 08 Sep 01 21:46:40 EDT",
    "September 9th, 2001 1:46:40 AM", "Sun, 09 Sep 2001 07:16:40 +05:30",
    "9 Sept 2001 02:46:40 GMT+1",
    "Sun Sep 09 01:46:40 UTC 2001", "Sat Sep 08 18:46:40 -0700 2001", "1000000000",
    "20010909014640",
    "2001-09-08 09:46:40 p.m. EDT",
    "09.09.2001 11:46:40 AEST", "Sun, 09/09/2001 - 01:46:40",
    "09-Sep-2001 01:46:40 America/Nowhere",
  ])
  func readsLooseDates(_ text: String) {
    #expect(LooseDate.parse(text)?.unixSeconds == 1_000_000_000)
  }

  @Test(arguments: [
    "", "yesterday", "2001-13-45", "99:99", "01/02/2024", "0001-01-01T00:00:00Z", "01 Jan 0001",
    "0",
  ])
  func otherTextIsNoDate(_ text: String) {
    #expect(LooseDate.parse(text) == nil)
  }
}
