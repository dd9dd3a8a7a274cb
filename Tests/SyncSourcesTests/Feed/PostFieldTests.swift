import FoundationEssentials
import SyncCache
import SyncCore
import SyncSources
import Testing

struct PostFieldTests {
  @Test func codeKeepsItsTabs() throws {
    let html = "<pre>a {\n\tb\n}</pre>"
    let entry = try Entry.rssItem("<description><![CDATA[\(html)]]></description>")
    #expect([entry.html, entry.text] == [html, "a {\n\tb\n}"])
  }

  @Test func plainTextKeepsItsLines() throws {
    let text = "Notes:\n\n1. Vec<T>\n2. Q&A"
    let content = "<![CDATA[\(text)]]>"
    #expect(try Entry.rssItem("<description>\(content)</description>").text == text)
    #expect(try Entry.rssItem("<itunes:summary>\(content)</itunes:summary>").text == text)
    #expect(try Entry.atomEntry("<content>\(content)</content>").text == text)
  }

  @Test(arguments: [
    ("<itunes:summary><![CDATA[On <style>\nand a<b>c]]></itunes:summary>", "On <style>\nand a<b>c"),
    ("<itunes:summary><![CDATA[<p>On <b>style</b></p>]]></itunes:summary>", "On style"),
    ("<media:description type='plain'>&lt;b>a&lt;/b></media:description>", "<b>a</b>"),
  ])
  func aPlaceForPlainTextHoldsHTMLOnlyIfThatIsSure(content: String, text: String) throws {
    #expect(try Entry.rssItem(content).text == text)
  }

  @Test func aFieldWithTheNameOfAVoidElementKeepsItsChildrenWhenMended() throws {
    let entry = try Entry.rssItem("<meta><guid>inner</guid></meta><guid>R&D</guid>")
    #expect(entry.id == "R&D")
  }

  @Test func atomSaysWhetherATitleIsHTML() throws {
    let title = "&lt;b>A&lt;/b> &amp;amp;"
    #expect(try Entry.atomEntry("<title>\(title)</title>").title == "<b>A</b> &amp;")
    #expect(try Entry.atomEntry("<title type='html'>\(title)</title>").title == "A &")
  }

  @Test func aTitleWithElementsIsDecodedLikeAnyOther() throws {
    #expect(try Entry.rssItem("<title><b>Q&amp;amp;A</b></title>").title == "Q&A")
  }

  @Test func aCategoryIsDecodedOnceAndMayBeALabel() throws {
    let entry = try Entry.rssItem(
      "<category>R&amp;amp;D &amp;amp;lt;</category><category label='L'/><dc:subject>S</dc:subject>"
    )
    #expect(entry.categories == ["R&D &lt;", "L", "S"])
  }

  @Test(arguments: [
    ("ann@example.com (Ann Lee)", "Ann Lee"),
    ("Ann Lee (ann@example.com)", "Ann Lee"),
    ("\"Ann Lee\" &lt;ann@example.com>", "Ann Lee"),
    ("Ann Lee <ann@example.com>", "Ann Lee"),
    ("mailto:ann@example.com - Ann Lee", "Ann Lee"),
    ("Ann (a@example.com), Bo (b@example.com)", "Ann, Bo"),
    ("a@example.com (Ann) and b@example.com (Bo)", "Ann, Bo"),
    ("ann@example.com (Ann Lee), editor", "Ann Lee"),
    ("Ann Lee (editor, ann@example.com)", "Ann Lee"),
    ("noreply@blogger (Ann Lee)", "Ann Lee"),
    ("<a href='/a'>Ann</a> and <a href='/b'>Bo</a>", "Ann and Bo"),
    ("<uri>https://example.com</uri><email>ann@example.com</email>", "ann@example.com"),
    ("Ann Lee (editor)", "Ann Lee (editor)"),
    ("@ann@example.com", "@ann@example.com"),
    ("ann@example.com", "ann@example.com"),
  ])
  func anAuthorIsANameIfThereIsOne(written: String, name: String) throws {
    #expect(try Entry.rssItem("<author>\(written)</author>").author == name)
  }

  @Test(arguments: [
    "<content type='text/html' mode='base64'>PGI+Y2Fm\n w6k8L2I+</content>",
    "<content type='application/octet-stream'>Y2Fmw6k=</content>",
    "<content type='application/postscript'>JSFQUw==</content><summary>café</summary>",
    "<content type='application/x-markdown'>Y2Fmw6k=</content>",
    "<content type='application/octet-stream; charset=utf-8'>Y2Fmw6k</content>",
    "<content type='image/png'>iVBORw0KGgoAAAAN</content><summary>café</summary>",
  ])
  func base64IsDecodedIfItHoldsText(content: String) throws {
    #expect(try Entry.atomEntry(content).text == "café")
  }

  @Test(arguments: [
    "<title>T</title><dc:author>A</dc:author><description>B</description>",
    """
    <dc:title>T</dc:title><dc:creator>A</dc:creator><dc:description>B</dc:description>
    """,
    """
    <media:group><media:content url='a.mp4'><media:title>T</media:title></media:content>
    <media:credit>A</media:credit><media:description>B</media:description></media:group>
    """,
    """
    <title>T</title><source><title>Other</title><author><name>A</name></author></source>
    <x:body xmlns:x='http://www.w3.org/1999/xhtml'><x:p>B</x:p></x:body>
    """,
  ])
  func aFieldMayBeGivenInAnyVocabulary(content: String) throws {
    for entry in [try Entry.rssItem(content), try Entry.atomEntry(content)] {
      #expect([entry.title, entry.author, entry.text] == ["T", "A", "B"])
    }
  }

  @Test func anIllustrationLendsThePostNoCredit() throws {
    let picture = "<media:content url='a.jpg'><media:credit>Studio</media:credit></media:content>"
    #expect(try Entry.rssItem("<description>B</description>\(picture)").author == nil)
  }

  @Test func aDateThatCannotBeReadGivesWayToTheNext() throws {
    let dates = "<published>soon</published><created>2001-09-09T01:46:40Z</created>"
    #expect(try Entry.atomEntry(dates).publishedAt?.unixSeconds == 1_000_000_000)
  }
}
