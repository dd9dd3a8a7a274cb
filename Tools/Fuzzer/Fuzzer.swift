import Glibc
import SyncCache
import SyncCore
import SyncEngine
import SyncHTML
import SyncHTTP
import SyncSources

import enum SyncFakeOrigin.SafeHTMLCheck

@_silgen_name("LLVMFuzzerRunDriver")
private func runLibFuzzer(
  _ count: UnsafeMutablePointer<Int32>,
  _ arguments: UnsafeMutablePointer<UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>>,
  _ test: @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
) -> Int32

/// Runs libFuzzer on the parser that `FUZZ_PARSER` names, or else lists the parsers. An error is a fine answer to bad
/// input; a trap, a hang or a broken invariant is not.
@main
enum Fuzzer {
  private struct Parser: Sendable {
    let name: String
    let seeds: [String]
    let run: @Sendable ([UInt8]) throws -> Void
  }

  private static let chosen = parsers.first { $0.name == Environment.process["FUZZ_PARSER"] }

  static func main() {
    guard let chosen else { return print(parsers.map(\.name).joined(separator: "\n")) }
    for (index, seed) in chosen.seeds.enumerated() {
      let file = File(
        "\(Environment.process["FUZZ_CORPUS"] ?? ".")/seed-\(index)", O_WRONLY | O_CREAT | O_TRUNC)
      withExtendedLifetime(file) { _ = File.write(Array(seed.utf8), to: file?.descriptor ?? -1) }
    }
    var (count, arguments) = (CommandLine.argc, CommandLine.unsafeArgv)
    exit(
      runLibFuzzer(&count, &arguments) { bytes, count in
        try? Fuzzer.chosen?.run(Array(UnsafeBufferPointer(start: bytes, count: count)))
        return 0
      })
  }

  private static let base = WebURL("https://example.com/a/b")

  private static let parsers = [
    Parser(
      name: "config",
      seeds: [
        #"""
        {"limits": {"max_age": "7d", "max_size": "1.5 GiB"}, /* c */ "sources": {
          "h": {"type": "hackernews", "lists": ["top"], "pages": 2, "users": ["a"], "live": true, "every": 90},
          "y": {"type": "youtube", "videos": ["youtu.be/abcdefghijk"], "channels": ["@a"], "api_key": "k", "daily_quota": 5},
          "f": {"type": "filter", "from": ["h", "y/latest"], "where": "score > 1 OR mentions('a') -- c", "order_by": "age"},
          "g": {"type": "filter", "from": "f", "where": "age < 2 * '1d' AND date(published_at) IN ('2026-01-01', id)"},
          "u": {"type": "urls", "urls": ["https://a:b@example.com/?key=1"], "headers": {"A": {"env": "B"}}},}}
        """#,
        #"""
        {"hosts": {"a.example": {"interval": "250ms"}, "::1": {"interval": 1}}, "sources": {
          "j": {"type": "json", "urls": {"a": "http://a.example/?p=0"}, "fields": {"title": ["/a", "/b~1"]}, "pages": 2,
            "body": {"v": [{"env": "A"}, null]}, "next_cursor": "/c", "cursor_param": "/v/1/x"},
          "y": {"type": "youtube", "channels": ["youtube.com/user/a"], "shorts": false, "pages": 3}}}
        """#,
      ]
    ) {
      let text = String(utf8: $0)
      _ = try Config(text, path: "/nonexistent/config.json", environment: Environment([:])).advice
    },
    Parser(name: "durations", seeds: ["1h30m", "45 minutes", "1.5 GiB"]) { bytes in
      _ = (
        Duration(parsing: String(utf8: bytes))?.brief,
        ByteCount.parse(String(utf8: bytes)).map(ByteCount.brief)
      )
    },
    Parser(
      name: "dates",
      seeds: [
        "2001-09-08T20:46:40.123-05:00", "Sunday, 9 September 2001 3:46:40 p.m. EDT", "25.01.2006",
        "1e9",
      ]
    ) {
      _ = LooseDate.parse(String(utf8: $0))?.timestamp
    },
    Parser(
      name: "cache-headers",
      seeds: [
        """
        Cache-Control:max-age=60, no-cache="a", stale-if-error=5, max-stale, min-fresh=1
        Age:5
        Vary:Accept-Language
        Accept-Language:en;q=0.5
        Expires:Sun, 09 Sep 2001 01:47:40 GMT
        Date:Sun Sep  9 01:47:40 2001
        Retry-After:120
        Location:../x?token=1#y
        Link:<a,b>; title="c\\"; d", <?e>; rel="last next"
        RateLimit:"a";r=0;t=5, remaining=0, reset=6
        X-RateLimit-Remaining:0.0, 0
        X-RateLimit-Reset:1.5, 2001-09-09T01:56:39.5Z
        """
      ]
    ) { bytes in
      let (headers, now) = (Headers(lines: String(wire: bytes)), WallClock.system.now)
      let policy = CachePolicy(status: 200, headers: headers, requestedAt: now, receivedAt: now)
      _ = (
        policy.decision(for: headers, at: now), policy.isStorable(for: headers),
        policy.mayReplaceError(for: headers, at: now)
      )
      _ = (
        policy.updated(by: policy), Vary(response: headers).selection(of: headers),
        Response(status: 429, headers: headers).retryAfter(now: now)
      )
      _ = headers.nextLink
      let limit = RateLimit(spentAccordingTo: Response(status: 200, headers: headers), at: now)
      precondition((.zero ... .days(1)).contains(limit?.timeUntilReset ?? .zero))
      _ = headers["Location"].flatMap { base?.resolving($0) }.map {
        ($0.cacheKey, $0.host, $0.withoutSecrets)
      }
    },
    Parser(
      name: "event-stream",
      seeds: [
        "event: put\ndata: {\"path\":\"/\",\"data\":[1,2]}\n\nevent: patch\r\ndata: {\"path\":\"/items\",\"data\":{\"3\":4}}\r\n\r\n"
      ]
    ) { bytes in
      var (parser, state) = (EventStreamParser(), JSON.null)
      let streams = try HackerNewsSource(config(["live": true, "lists": "top"])).streams
      for event in try parser.feed(bytes) {
        for stream in streams { _ = try stream.interpret(event, &state) }
      }
    },
    Parser(
      name: "feed",
      seeds: [
        """
        <?xml version="1.0" encoding="koi8-r"?><!DOCTYPE a [<!ENTITY b "c">]><rss><channel><item><title>a &eacute;&#146;</title>
        <description><![CDATA[<p>a<pre> b</pre><a href="http://a.b">http://a...</a>]]><br></description><link>../x</link>
        <enclosure url="a" length="1"/><itunes:duration>1:02</itunes:duration></item></channel></rss>
        """,
        #"<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/x"><entry><content type="xhtml"><div><b>a</b></div></content></entry></feed>"#,
        """
        Warning: a<br><r:rss xmlns:r="http://backend.userland.com/rss2" xmlns:m="http://search.yahoo.com/mrss/">
        <r:channel><r:item a=b c='<'><r:title>a & b < c</r:title><m:group><m:content url="a" medium="image"/></m:group>
        <r:author>a@b.c (D)</r:author><r:description><p><b>a</i></r:description></r:item></r:channel></r:rss>
        """,
        #"<feed version="0.3" xmlns="http://purl.org/atom/ns#"><entry><content mode="base64" type="text/html">PGI+YQ==</content></entry></feed>"#,
        #"<!doctype html><meta charset=gb2312><link rel=alternate type=application/rss+xml href=a><body>"#,
        #"{"version": "jsonfeed", "items": [{"id": 1, "content_html": "<b>", "attachments": [{"url": "a"}], "date_published": 1e9}]}"#,
      ]
    ) { bytes in
      guard let base else { return }
      let entries = try Feed(bytes, charset: nil, url: base).posts.drafts.entries
      precondition(entries.allSatisfy { !$0.id.isEmpty && $0.url?.hasPrefix("http") != false })
    },
    Parser(
      name: "html",
      seeds: [
        """
        <p>a&nbsp;&#x41;&amp b<pre>\tc\n</pre><!-- d --><script>"</p>"</script><ul><li><a href='../e'>f</a></ul>
        <img width=1 src=g><img data-src="h" srcset="i 2x" style="height: 50px"><table><td>j<td>k</table>
        <ol reversed start=2><li value=7>1<sup>2</sup><math><mfrac><mi>l</mi><msqrt><mn>3</mn></msqrt></mfrac></math></ol>
        """
      ]
    ) { bytes in
      let html = String(utf8: bytes)
      precondition(HTMLContent(html).text?.isEmpty != true)
      precondition(Headline.text(of: html)?.contains("\n") != true)
    },
    Parser(
      name: "article",
      seeds: [
        """
        <meta charset=koi8-r><base href=/c/><title>A | B</title><nav><a href=d>e</a></nav><main><h1>A</h1>
        <p class="lead hidden md:block">A sentence that is long enough to count as prose, and then goes on a little.<br>
        <a href="javascript:f" onclick=g><b>h</a></b><ol start=3><li>i<li><pre>\tj<div>k</div></pre></ol>
        <figure><picture><source srcset="l.png 2x,m.png 900w"><img data-src=n.png alt='"'></picture><figcaption>o</figure>
        <table><tr><th colspan=2>p<td><tr><td>q&lt;<td>r</table><noscript><img src=s.png></noscript><dl><dt>t<dd>u</main>
        """
      ]
    ) { bytes in
      // Most input would have no article otherwise, and so would never reach the writer.
      let prose = "<p>" + String(repeating: "Some words of a sentence. ", count: 8)
      for page in [bytes, Array(prose.utf8) + bytes + prose.utf8] {
        let article = try Extraction(page: page, charset: nil) { _ in { base?.link($0) } }
        precondition(SafeHTMLCheck.fault(in: article?.html ?? "") == nil)
      }
      let text = try Extraction(plainText: bytes, charset: nil)
      precondition(SafeHTMLCheck.fault(in: text?.html ?? "") == nil)
    },
    Parser(name: "words", seeds: ["C++ F# ASP.NET Straße 図書館 ภาษา हिन्दी 10⁶ \"a\"*"]) { bytes in
      var terms = Terms()
      _ = bytes.withUnsafeBufferPointer { terms.prepare($0) }
      let quoteCount = terms.query(for: String(utf8: bytes))?.utf8.count { $0 == "\"" } ?? 0
      precondition(quoteCount.isMultiple(of: 2))
    },
    Parser(
      name: "robots",
      seeds: ["User-agent: *\nDisallow: /a*b$ # c\r\nuser-agent: SyncWorker/1\nAllow: /%61/é%2f*"]
    ) { bytes in
      guard let base else { return }
      let rules = RobotRules(bytes, product: "syncworker")
      let stored = RobotRules(text: rules.text)
      precondition(rules.allows(base) == stored.allows(base))
    },
    Parser(
      name: "json-mapping",
      seeds: [
        #"[{"id": 1.5e3, "a": {"b": ["\ud83d\ude00"]}, "url": "//x", "published_at": "2001-01-01", "score": "7"}]"#
      ]
    ) { bytes in
      let json = try JSON(parsing: bytes)
      precondition(JSON(text: json.text) == json)
      guard case .success(let slice) = Result(catching: { try JSONSlice(bytes) }) else {
        preconditionFailure("only one of the two readers takes it")
      }
      let mapping = try JSONMapping(
        config([
          "fields": ["title": ["/a/b/0", "{/a}: {/id}"], "url": "https://a.example/{/a}/b"] as JSON
        ]))
      let entries = try mapping.batch(in: slice).items.compactMap(\.draft?.entry)
      precondition(entries.allSatisfy { $0.url?.hasPrefix("https://a.example/") != false })
      precondition(entries.allSatisfy { JSON(text: $0.details)?.members != nil })
    },
    Parser(
      name: "json-pages",
      seeds: [
        #"{"data": [{"id": 1, "titel": {"a": 1}, "score": 4.5}], "next": "?p=2", "cursor": ["the-secret", 1]}"#,
        #"{"errors": [{"message": "the-secret"}], "data": null}"#, "<p>the&#45;secret",
      ]
    ) { bytes in
      let failure = Excerpt(secrets: ["the-secret"]).failure(of: Response(status: 400, body: bytes))
      precondition(failure.description == failure.description.printableLine)
      precondition(!failure.description.contains("the-secret"))
      guard let reply = reply(bytes) else { return }
      for keys in pagings {
        let fields: JSON = ["title": ["/title", "/a/b"]]
        let source = try JSONSource(
          config(keys.merging(["url": reply.url.text, "fields": fields])))
        _ = try? source.firstPage(in: reply)
      }
    },
    Parser(
      name: "discovery",
      seeds: [
        #"{"data": {"edges": [{"node": {"post_id": 1, "name": "a", "body": "<p>b", "user": {"login": "c"}}}]}, "next": "/d"}"#,
        #"{"id": 1, "title": "a", "time": 1e9}"#, "[1, 2]", "<rss><channel><item/></channel></rss>",
      ]
    ) { bytes in
      guard let reply = reply(bytes) else { return }
      let proposal = try Discovery(of: reply.url, headers: Headers()).proposal(
        for: reply, from: reply.url)
      let config = try? Config(
        proposal.config.indentedText, path: nil, environment: Environment([:]))
      precondition(config != nil)
    },
    Parser(
      name: "channel-page",
      seeds: [
        "<body><link rel=canonical href='https://youtube.com/channel/UCabcdefghijklmnopqrstuv'>"
      ]
    ) { bytes in
      _ = try reply(bytes).map(ChannelPage.channelID(in:))
    },
    Parser(
      name: "inbox",
      seeds: [
        #"{"kind":"entry","name":"hn","id":"1","ticket":"t"}"#,
        #"{"kind":"reads","hits":1,"misses":0,"lists":["a"],"entries":[["a","b"]]}"#,
      ]
    ) { bytes in
      if let message = InboxMessage(bytes: bytes) {
        precondition(InboxMessage(bytes: message.bytes) == message)
      }
    },
    Parser(name: "response-head", seeds: ["HTTP/1.1 200 OK\r\nA: b\r\n c\r\nD:\r\nnothing\r\n"]) {
      bytes in
      precondition(
        !Response(status: 200, head: bytes).headers.fields.contains {
          $0.value.utf8.contains { $0 < 32 }
        })
    },
    Parser(
      name: "channels",
      seeds: [
        "Id,Title\r\nUCabcdefghijklmnopqrstuv,\"a\"\"b\"\n@a # b\nyoutube.com/@c",
        "<opml><body><outline text='a & b'><outline xmlUrl='https://youtube.com/@c'/></outline><outline xmlUrl='https://youtube.com/feeds/videos.xml?user=d'/></body></opml>",
      ]
    ) {
      _ = try ChannelFile.subscriptions(in: $0)
    },
  ]

  private static let pagings: [JSON] = [
    ["item": "/data"], ["items": "/data", "next": "/next"],
    ["items": "/data", "next_cursor": "/cursor", "cursor_param": "c"],
    ["items": "/data", "next_cursor": "/cursor", "cursor_param": "/c", "body": [:] as JSON],
  ]

  private static func reply(_ body: [UInt8]) -> Reply? {
    base.map { Reply(url: $0, contentType: nil, body: body, fetchNumber: .unknown) }
  }

  private static func config(_ json: JSON) -> ConfigValue {
    ConfigValue(
      json, path: "", context: ConfigContext(environment: Environment([:]), folder: "/nonexistent"))
  }
}
