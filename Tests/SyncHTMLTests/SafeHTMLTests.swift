import SyncCore
import SyncFakeOrigin
import SyncHTML
import Testing

struct SafeHTMLTests {
  private static let prose = paragraphs("a b")

  /// What becomes of some markup in the middle of an article.
  private func written(_ markup: String) throws -> String? {
    let html = try extract("<article>\(Self.prose)\(markup)\(Self.prose)</article>")?.html
    return html?.replacing(Self.prose, with: "")
  }

  @Test(arguments: [
    ("<h2 id=a class=b>A <em>b</em></h2><hr>", "<h2>A <em>b</em></h2><hr>"),
    (
      "<ol start=3 type=a><li>a<li><p>b<p>c</ol>",
      #"<ol start="3"><li>a</li><li>b<p>c</p></li></ol>"#
    ),
    ("<blockquote>a<br>b<br><br>c</blockquote>", "<blockquote><p>a<br>b</p><p>c</p></blockquote>"),
    (
      "<table><tr><th colspan=2>a<tr><td><td>b</table>",
      #"<table><tr><th colspan="2">a</th></tr><tr><td></td><td>b</td></tr></table>"#
    ),
    (
      "<table><tr><th>a<th class=date>b</tr>c<tr><td>d<td class=comment>e</table>",
      "<table><tr><th>a</th><th>b</th></tr><tr><td>c</td></tr><tr><td>d</td><td>e</td></tr></table>"
    ),
    ("<div class=code-toolbar><pre><span class=ln>1</span>a</pre></div>", "<pre>a</pre>"),
    ("<h2><a href=/b>A</a></h2>", #"<h2><a href="https://example.com/b">A</a></h2>"#),
    (
      "<p><math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></semantics></math>",
      "<p>x^2</p>"
    ),
    ("<table><tr><td>a</table><li>b", "<p>a</p><p>b</p>"),
    (
      "<pre><code>a  <span class=comment>// b</span>\n\tc &lt; d</code><button>Copy</button></pre>",
      "<pre><code>a  // b\n\tc &lt; d</code></pre>"
    ),
    ("<pre><div>a</div><div>b<br><br>c</div></pre>", "<pre>a\nb\n\nc</pre>"),
    ("<div><b></b>&nbsp;</div><ul><li></ul>", ""),
    (
      "<p>It&#146;s <a href=../c?d&e onclick=f>g</a> now",
      #"<p>It’s <a href="https://example.com/c?d&amp;e">g</a> now</p>"#
    ),
    ("<p>So <a href=' JavaScript:a'>b</a> <a href=data:c>d</a> it is", "<p>So b d it is</p>"),
    ("<p>a<iframe src=b>c</iframe><style>d</style><svg><text>e</text></svg><!-- f -->", "<p>a</p>"),
  ])
  func structureStaysAndAllElseGoes(markup: String, expected: String) throws {
    #expect(try written(markup) == expected)
  }

  @Test(arguments: [
    "<img src=p.png>", "<img src=data:image/gif;base64,R0 data-lazy-src=p.png>",
    "<img src=wait.gif data-original=p.png><noscript><img src=p.png></noscript>",
    "<img src=s.png srcset='s.png 300w,p.png 1200w, l,1.png 4000w'>",
    "<picture><source srcset=p.png><img></picture><img src=t.gif width=1 height=1>",
    "<div class=gallery><a href=/l><img src=p.png></a></div>",
    "<base href=/x/><img src=../a/p.png>",
  ])
  func aPictureIsFoundHoweverItIsLoaded(markup: String) throws {
    let article = try extract("<article>\(Self.prose)\(markup)\(Self.prose)</article>")
    #expect(article?.pictures == ["https://example.com/a/p.png"])
    #expect(article?.html.parts("<").filter { $0.hasPrefix("img") }.count == 1)
  }

  @Test func aCaptionIsInTheMarkupButNotInTheText() throws {
    let figure =
      "<figure><img src=p.svg alt='\"a\"'><figcaption>A <b>view</b></figcaption></figure>"
    let article = try #require(try extract("<article>\(Self.prose)\(figure)</article>"))
    #expect(
      article.html.hasSuffix(
        #"alt="&quot;a&quot;"></p><figcaption>A <b>view</b></figcaption></figure>"#))
    #expect(!article.text.contains("view") && article.pictures.isEmpty)
  }

  @Test(arguments: [
    "<script>", "<p onclick=\"a\"></p>", "<a href=\"javascript:a\"></a>", "<li></li>", "<p>", "a&b",
  ])
  func theCheckItselfObjects(html: String) {
    #expect(SafeHTMLCheck.fault(in: html) != nil)
  }

  @Test(arguments: 0..<10)
  func noSoupOfTagsGivesAnythingUnsafe(seed: Int) throws {
    let names = """
      a b p div span pre code ul ol li dl dt dd table tr td th caption h1 h2 img br hr figure
      figcaption blockquote picture source noscript script style svg math iframe form button
      textarea title base meta object xmp plaintext body select template A SCRIPT x:y
      """.words
    let attributes = [
      "", "", " href=javascript:a", " href='//b/\"><c>'", " src=d.png onerror=e", " class=caption",
      " alt='\"><f>'", " colspan=2\"", " href='ht\ntp://g'", " style=\"h", " data-src=i.png/",
      " hidden",
    ]
    let texts = [
      "<", ">", "&", "&lt;b&gt;", "&#0;", "\0", "<!--", "-->", "\"", "]]>", " ", "\u{301}",
      sentence("a"),
    ]
    var random = SeededGenerator(seed: seed)
    var articleCount = 0
    for _ in 0..<60 {
      let soup = (0..<random.int(1...60)).map { _ in
        let name = names.randomElement(using: &random) ?? ""
        if random.chance(0.35) { return texts.randomElement(using: &random) ?? "" }
        if random.chance(0.35) { return "</\(name)>" }
        return "<\(name)\(attributes.randomElement(using: &random) ?? "")>"
      }
      guard let article = try extract(Self.prose + soup.joined() + Self.prose) else { continue }
      articleCount += 1
      #expect(SafeHTMLCheck.fault(in: article.html) == nil, "\(soup.joined())")
    }
    #expect(articleCount > 50)
  }
}
