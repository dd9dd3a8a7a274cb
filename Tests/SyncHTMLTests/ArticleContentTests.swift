import SyncCore
import SyncHTML
import Testing

/// What weeding may and may not remove.
struct ArticleContentTests {
  private func article(_ middle: String, end: String = "", after: String = "") throws -> Extraction
  {
    let body = paragraphs("a b c") + middle + paragraphs("d e f") + end
    return try #require(
      try extract("<main><div class='entry-content'>\(body)</div>\(after)</main>"))
  }

  private func pictures(_ markup: String) throws -> [String] {
    try article(markup).pictures.compactMap { $0.parts("/").last }
  }

  @Test(arguments: [
    "<pre class='highlight linenos'><code>run it</code></pre>",
    "<pre class='language-toc date'>run it</pre>",
    "<div class='code-toolbar'><div class='title'>a/very/long/path/run.sh</div><pre>run it</pre></div>",
    "<div><a href='/raw'>View the raw file</a> <a href='/edit'>Open in the editor</a><pre>run it</pre></div>",
    "<div role='tabpanel' hidden><pre>run it</pre></div>",
    "<table><tr><td><pre>71\n72</pre></td><td><pre>run it</pre></td></tr></table>",
    "<pre><span class='line-number'>71</span>run it</pre>",
  ])
  func codeStaysHoweverItIsDressed(code: String) throws {
    let text = try article(code).text
    #expect(text.contains("run it") && !text.contains("71"), "\(text)")
  }

  @Test(arguments: [
    ("10<sup>6</sup>", "10⁶"), ("2<sup>2<sup>n</sup></sup>", "2^(2^n)"),
    ("<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math>", "3/4"),
    (#"<script type="math/tex">\pi r^2 < 4</script><script>f()</script>"#, #"\pi r^2 < 4"#),
    (
      #"<span><span style="display: none"><math><semantics><mi>k</mi><annotation>{\displaystyle k+1}"#
        + #"</annotation></semantics></math></span><img src="/k" aria-hidden="true" alt="k+1"></span>"#,
      "k+1"
    ),
    ("<span>3</span><span class='sr-only'>/</span><span>4</span>", "3/4"),
    ("&check;&starf;&#146;\u{1}\u{FFFE}&amp;lt;", "✓★’&lt;"),
  ])
  func whatIsInASentenceStaysReadable(markup: String, text: String) throws {
    let article = try article("<p>\(sentence("hill")) It came to \(markup) units.</p>")
    #expect(
      article.text.contains("came to \(text) units") && article.pictures.isEmpty, "\(article.text)")
  }

  @Test(arguments: [
    ("<div>ADVERTISEMENT</div>", false), ("<h2>Advertisement</h2>", true),
    ("<ul><li>Advertisement<li>Sales</ul>", true), ("<p>Advertisement pays.</p>", true),
  ])
  func theLabelOfAnAdvertGoesAndTheWordStays(markup: String, stays: Bool) throws {
    #expect(try article(markup).text.lowercased().contains("advertisement") == stays)
  }

  @Test(arguments: [("</div><div>", 1), ("", 2)])
  func aLeadInTwoBoxesIsOneAndARefrainStays(edge: String, count: Int) throws {
    let lead = paragraphs("lead")
    let page = "<article><div>\(lead)\(edge)\(lead)</div>\(paragraphs("a b c d"))</article>"
    #expect(try extract(page)?.text.ranges(of: sentence("lead")).count == count)
  }

  @Test func stepsKeepTheirNumbers() throws {
    let article = try article(
      "<ol start='9' reversed><li>Unpack it.<li value='4'>Level it.<li>Go.</ol>")
    #expect(article.text.contains("9. Unpack it.\n4. Level it.\n3. Go."))
  }

  @Test func aShortHeadingStaysWithoutItsLinkAndATeaserGoes() throws {
    let heading = "<div><h2>Ice</h2><span>[<a href='/edit'>edit</a>]</span></div>"
    let teaser =
      "<div><h3>More</h3><a href='/other'>A long walk to another of the lakes nearby</a></div>"
    let text = try article(heading + paragraphs("x", attributes: " id='gdpr-rules'") + teaser).text
    #expect(text.contains("\n\nIce\n\nWe went up to the x "))
    #expect(!text.contains("edit") && !text.contains("More"))
  }

  @Test(arguments: [
    "<footer class='footnote'><a href='#m'>1</a><div><p>Ibid.</p></div></footer>",
    "<footer><p>Tagged: junk</p><h2>Notes</h2><ol><li id='n'><a href='/book'>Ibid.</a></ol></footer>",
    "<div class='footnotes'><p>Ibid.</p><div class='share'>junk</div></div>",
    "<aside><p><a name='n'></a>Ibid.</p></aside><p>junk</p>",
  ])
  func aFootnoteStaysWithoutWhatIsAroundIt(note: String) throws {
    let mark = "<p>\(sentence("hill"))<sup><a href='#n' id='m'>1</a></sup></p>"
    let within = try article(mark, end: note).text
    #expect(within.hasSuffix("Ibid.") && !within.contains("junk"), "\(within)")
    guard note.contains("'n'") else { return }
    #expect(try article(mark, after: note).text.hasSuffix("Ibid."))
  }

  @Test func aLinkIntoAnotherPageIsNoMark() throws {
    let link = "<p>\(sentence("hill")) <a href='/other#end'>[2]</a></p>"
    #expect(try !article(link, after: "<footer id='end'>junk</footer>").text.contains("junk"))
  }

  @Test func eachQuotationKeepsItsAuthor() throws {
    let figures = ["a", "b"].map {
      "<figure><blockquote>\(sentence($0))</blockquote><figcaption>Ann Lee</figcaption></figure>"
    }
    #expect(try article(figures.joined()).html.ranges(of: "Ann Lee").count == 2)
  }

  @Test func aLinkToTheCommentsIsNoMark() throws {
    let link = "<p>\(sentence("hill")) <a href='#c'>3</a></p>"
    #expect(
      try article(link, after: "<div class='comments'><p id='c'>junk</p></div>").marks
        == "a b c hill d e f")
  }

  @Test(arguments: [
    ("<img src='data:,' data-lazyload='/a.jpg' data-id='7'>", "a.jpg"),
    ("<img src='/i/placeholder.png' data-link='/page' data-hi_res='/a.jpg'>", "a.jpg"),
    ("<img data-url='https://example.com/a'>", "a"),
    ("<img src='/a.jpg' data-permalink='/page' data-thumb='/b.jpg'>", "a.jpg"),
    ("<img src='/b.jpg?w=30'><noscript><img src='/a.jpg'></noscript>", "a.jpg"),
    ("<div><img class='blur-up' src='/b.jpg'></div><img src='/a.jpg'>", "a.jpg"),
    ("<img src='/a.jpg'><noscript><img src='/t.gif' width='1'></noscript>", "a.jpg"),
    ("<img src='/a.jpg'><figure><noscript><img src='/b.jpg'></noscript></figure>", "a.jpg b.jpg"),
    ("<img class='lazy' src='/a.gif' data-page='/about'>", "a.gif"),
    ("<img class='lazy' src='/small.jpg' data-full='/a.jpg'>", "a.jpg"),
    ("<img class='lazyloaded' src='/a.jpg' data-orig-file='/huge.jpg'>", "a.jpg"),
    ("<img src='/loading-dock.jpg' data-large='/b.jpg'>", "loading-dock.jpg"),
    ("<img src='/i/ajax-loader.gif' data-large='/a.jpg'>", "a.jpg"),
    (
      "<img src='/a.jpg'><noscript><img src='/b.jpg'></noscript><img data-src='/b.jpg'>",
      "a.jpg b.jpg"
    ),
    ("<img class='blur-0' src='/a.jpg'><img class='blur-0' src='/b.jpg'>", "a.jpg b.jpg"),
    ("<img class='blur-up' data-src='/a.jpg'><img src='/b.jpg'>", "a.jpg b.jpg"),
    ("<img class='blur' src='/a.jpg' alt='A'><img src='/b.jpg' alt='B'>", "a.jpg b.jpg"),
    ("<img class='tag-formula-1' src='/a.jpg' alt='In the rain'>", "a.jpg"),
  ])
  func aPictureIsThereOnceAndInFull(markup: String, names: String) throws {
    #expect(try pictures(markup) == names.words)
  }

  @Test func aPostsLatePictureIsFoundToo() {
    #expect(HTMLContent("<img src='data:,' data-echo='/a.jpg'>").picture == "/a.jpg")
  }

  @Test func aCaptionIsThereOnceAndACreditUnderEachPicture() throws {
    let words = "The hut by the lake on the morning of the first snow of that year"
    let figures = ["a", "b"].map { name in
      """
      <figure><img src='/\(name).jpg'><div class='caption'><p>\(words)</p><p>The hut by…</p><p>\(words)</p>
      <p>Photo: Ann</p><p>Photo: Ann</p></div></figure>
      """
    }
    let html = try article(figures.joined()).html
    #expect([words, "…", "Photo: Ann"].map { html.ranges(of: $0).count } == [1, 0, 2])
  }

  @Test func whatTheVersionsOfLibxml2ReadDifferentlyComesOutTheSame() throws {
    let page = "<title>A <b>b</b> &lpar;c&rpar;</title>\(paragraphs("a b"))<pre>x\r\ny\rz</pre>"
    let link =
      "<p><a href='/?a&copy=1&amp;b&check;'>\u{1}go</a> \(sentence("c"))<iframe><p>no</p></iframe></p>"
    let article = try #require(try extract(page + link))
    #expect(article.title == "A <b>b</b> (c)" && !article.text.contains("no"))
    #expect(article.html.contains("<pre>x\ny\nz</pre>"))
    #expect(article.html.contains("?a&amp;copy=1&amp;b") && article.html.contains(">go</a>"))
  }
}
