import SyncCore
import SyncHTML
import Testing

struct ExtractionTests {
  private static let menu =
    "<ul>" + String(repeating: "<li><a href=/x>Another section</a>", count: 20) + "</ul>"
  private static let comments = String(
    repeating: "<li><div>\(paragraphs("x x x"))</div>", count: 30)

  @Test(arguments: [
    // With no names to go by.
    "<div>\(menu)</div><div>\(paragraphs("a b c"))</div><div>\(menu)<p>Imprint</div>",
    "<table><tr><td>\(menu)<td>\(sentence("a"))<br><br>\(sentence("b"))<br><br>\(sentence("c"))</table>",
    // Without a body, and after its end.
    "<title>T</title><main>\(paragraphs("a b c"))</main>",
    "<body>\(paragraphs("a b"))</body></html>\(paragraphs("c"))",
    // Beside more prose that is not the article.
    "<div>\(paragraphs("a b c"))</div><ol class=commentlist>\(comments)</ol>",
    "<div>\(paragraphs("a b c"))</div><div id=mainSidebar>\(paragraphs("x x x x x x"))</div>",
    "<div>\(paragraphs("a b c"))</div><div hidden>\(String(repeating: paragraphs("x"), count: 200))</div>",
    // With furniture in the middle of it.
    "<div>\(paragraphs("a"))<aside>\(paragraphs("x"))</aside>\(paragraphs("b"))<div class=sharebar>\(paragraphs("x"))</div>\(paragraphs("c"))</div>",
    "<div>\(paragraphs("a b"))\(paragraphs("x", attributes: " style='display: none'"))<p><a href=/x>\(sentence("x"))</a></p>\(paragraphs("c"))</div>",
    "<div>\(paragraphs("a"))<embed src=x><wbr><source src=y>\(paragraphs("b c"))<script>'\(paragraphs("x"))'</script></div>",
    // Within wrappers whose names mislead.
    "<form><div class=sidebar-layout><h1>T</h1>\(paragraphs("a b c"))</div></form><p>Imprint",
    "<div hidden id=S0><h1>T</h1>\(paragraphs("a b c"))</div>",
    "<div class='post tag-comments has-sidebar print:mt-0'>\(paragraphs("a b c"))</div>",
    "<title>T | S</title><div class=sidebar-wrap><h2>T</h2>\(paragraphs("a b c"))</div><div>\(menu)\(paragraphs("x"))</div>",
    "<div>\(paragraphs("a"))<section id=cookies>\(paragraphs("b"))</section><aside class=note>\(paragraphs("c"))</aside></div>",
    // Where there is only a discussion.
    "<h1>T</h1><div class=comment>\(paragraphs("a b c"))</div><div class=comment>\(paragraphs("x"))</div>",
    // In pieces.
    "<div><div><div class=t>\(paragraphs("a"))</div></div><div>\(menu)</div><div><div class=t>\(paragraphs("b c"))</div></div></div>",
    "<div><header><h1>T</h1><p>By someone<p>\(sentence("a"))</header></div><div><div class=entry-content>\(paragraphs("b c"))</div></div>",
  ])
  func theArticleIsFoundWhole(page: String) throws {
    #expect(try extract(page)?.marks == "a b c")
  }

  @Test func aManualKeepsItsShortSectionsBesideALongOne() throws {
    let long = String(repeating: paragraphs("b"), count: 40)
    let article = try extract(
      """
      <div><h1>Manual</h1>\(paragraphs("a"))
      <section id=share-a-file><h2>Usage <a href=#usage>¶</a></h2><div>\(long)</div></section>
      <section><h2 id=comments>Options</h2><dl><dt>-q<dd>Is quiet</dl></section></div>\(Self.menu)
      """)
    let lines = article?.text.parts("\n").filter { !$0.isEmpty && $0 != sentence("b") }
    #expect(lines == [sentence("a"), "Usage", "Options", "-q", "Is quiet"])
  }

  @Test func aCollectionOfLinksKeepsThem() throws {
    let items = (1...30).map {
      "<li><a href=/\($0)>The tool with the number \($0)</a> - Does one thing well."
    }
    let article = try extract(
      "<article><h1>Tools</h1>\(paragraphs("a"))<ul>\(items.joined())</ul></article>")
    #expect(article?.text.hasSuffix("- The tool with the number 30 - Does one thing well.") == true)
  }

  @Test func whatAPageBuilderHasCutIntoBlocksIsKeptToItsEnd() throws {
    let blocks = [
      paragraphs("a"), paragraphs("b c d e f g"), "<h2>You need</h2>", "<ul><li>Salt</ul>",
    ]
    let page = blocks.enumerated().map { "<div class='block n\($0)'><div>\($1)</div></div>" }
    #expect(
      try extract("<div>\(page.joined())</div>")?.text.hasSuffix("You need\n\n- Salt") == true)
  }

  @Test(arguments: [
    ("<ul><li>Faster<li>Smaller</ul>", "- Faster\n- Smaller"), ("<img src=p.png>", ""),
  ])
  func anArticleWithoutProseIsTakenAtItsWord(content: String, text: String) throws {
    #expect(try extract("\(Self.menu)<article><h1>T</h1>\(content)</article>")?.text == text)
  }

  @Test func aPoemKeepsItsShortLines() throws {
    let verses = (1...12).map { "<p>and the line with number \($0)" }.joined()
    let article = try extract("<div>\(paragraphs("a"))\(verses)</div>")
    #expect(article?.text.hasSuffix("number 12") == true)
  }

  @Test(arguments: [
    ("今朝また氷河に登り、測った数字を書き留めて、雨の前に戻りました。", 32),
    ("Утром мы снова поднялись на ледник, записали все измерения и вернулись ещё до дождя.", 14),
    ("صعدنا إلى النهر الجليدي مرة أخرى في الصباح وكتبنا ما قسناه هناك ثم عدنا قبل المطر.", 16),
  ])
  func anyLanguageIsProse(sentence: String, wordCount: Int) throws {
    let article = try extract("\(Self.menu)<div><p>\(sentence)<p>\(sentence)<p>2026</div>")
    #expect(article?.text == "\(sentence)\n\n\(sentence)")
    #expect(article?.wordCount == 2 * wordCount)
  }

  @Test(arguments: [
    "", "<div id=app></div><noscript>You need to enable JavaScript to run this app.</noscript>",
    "<title>\(sentence("x"))</title>\(menu)",
    "<div id=app></div><footer>\(paragraphs("x x"))</footer>",
  ])
  func somePagesHaveNone(page: String) throws {
    #expect(try extract(page) == nil)
  }

  @Test(arguments: [
    "<title>Ice | A blog</title><h1>A blog</h1><div><h2>Ice</h2>",
    "<title>A very long name of a blog: Ice</title><h1><a href=/>A very long name of a blog</a></h1><h2>Ice</h2><div>",
    "<title>Something else</title><div><h1>Ice <a href=#ice>#</a></h1>",
    "<title>Ice</title><div>", "<title>A blog</title><meta property=og:title content=Ice><div>",
  ])
  func theTitleIsThatOfTheArticleAndNotInItsText(start: String) throws {
    let article = try extract(start + paragraphs("a b"))
    #expect(article?.title == "Ice")
    #expect(article?.text == sentence("a") + "\n\n" + sentence("b"))
  }

  @Test(arguments: [
    "<meta name=Author content=ann>", "<p class=byline>By <a href=/ann>ann</a> on Monday</p>",
    "<meta property=article:author content=https://example.com/ann><a rel=author>ann</a>",
    "<div class=comments><b class=author>bob</b></div><i itemprop=author>By ann</i>",
  ])
  func theAuthorIsFound(mark: String) throws {
    #expect(try extract("\(mark)<div>\(paragraphs("a b"))</div>")?.author == "ann")
  }

  @Test func theHeadersCharsetComesBeforeThePagesOwnWhichMayComeLate() throws {
    let script = "<script>'<meta charset=big5>\(String(repeating: " ", count: 9000))'</script>"
    let page =
      Array("\(script)<meta charset=koi8-r><p>".utf8) + [0xC4, 0xC1] + " \(sentence("a"))".utf8
    #expect(try extract(bytes: page, charset: nil)?.text.hasPrefix("да We") == true)
    #expect(try extract(bytes: page, charset: "latin1")?.text.hasPrefix("ÄÁ We") == true)
  }

  @Test func aPlainTextIsItsOwnArticle() throws {
    let article = try Extraction(
      plainText: Array("\u{FEFF}a <b>\r\n\r\n  c\r\n".utf8), charset: nil)
    #expect(article?.text == "a <b>\n\n  c")
    #expect(article?.html == "<pre>a &lt;b&gt;\n\n  c</pre>")
    #expect(try Extraction(plainText: [0x50, 0x4B, 0, 0], charset: nil) == nil)
  }

  @Test(arguments: [
    ("<b>a</b>", 100_001, "more than 200000 nodes"), ("</b>", 200_001, "more than 200000 nodes"),
    ("<div>", 1001, "nested more than 1000"),
  ])
  func aPagePastALimitIsRefused(piece: String, count: Int, reason: String) throws {
    let failure = #expect(throws: Failure.self) {
      try extract(String(repeating: piece, count: count))
    }
    #expect(failure?.description.contains(reason) == true)
  }

  @Test func aFewBytesCannotStandForAnyNumber() throws {
    let link = "<a href=/\(String(repeating: "x", count: 1900))>"
    let page =
      "<div>\(paragraphs("a b"))\(link)"
      + String(repeating: "<div>http://a.</div>", count: 20_000)
    let failure = #expect(throws: Failure.self) { try extract(page) }
    #expect(failure?.description.contains("once decoded") == true)
  }
}
