import FoundationEssentials
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncHTML
import SyncPresent
import Testing

struct MarkupTests {
  private func safe(_ html: String, details: String = "{}", saved: Set<String> = []) -> String? {
    var post = Entry(id: "1", kind: .post)
    post.url = "https://a.example/posts/1"
    post.details = details
    return SafeFragment(html, of: post) { saved.contains($0) ? "image?n=1&t=2" : nil }?.html
  }

  @Test func aVeryLongBaseServesOnlyTheLinksThatDoNotRepeatIt() {
    let base = "https://b.example" + String(repeating: "/x", count: 2000)
    #expect(
      safe(#"<a href="/c">x</a> <a href="../d">y</a>"#, details: #"{"base_url": "\#(base)"}"#)
        == #"<p><a href="https://b.example/c">x</a> y</p>"#)
  }

  @Test func linksBecomeAbsoluteByThePostsBase() {
    #expect(
      safe(#"<a href="../b?c=1&amp;d">x</a>"#)
        == #"<p><a href="https://a.example/b?c=1&amp;d">x</a></p>"#)
    #expect(
      safe(#"<a href=" c ">x</a>"#, details: #"{"base_url": "https://b.example/x/"}"#)
        == #"<p><a href="https://b.example/x/c">x</a></p>"#)
    #expect(safe(#"<a href="javascript:alert(1)">x</a>"#) == "<p>x</p>")
  }

  @Test func aPictureThatIsNotSavedBecomesALink() {
    let html = #"<img src="/1.png" alt="One"> <img src="/2.png" alt="<Two>">"#
    let expected = """
      <p><img src="image?n=1&amp;t=2" alt="One"> \
      <a href="https://a.example/2.png">[picture: &lt;Two&gt;]</a></p>
      """
    #expect(safe(html, saved: ["https://a.example/1.png"]) == expected)
    #expect(
      safe(#"<a href="/big"><img src="/2.png"></a>"#)
        == #"<p><a href="https://a.example/big">[picture]</a></p>"#)
  }

  @Test func markupWithNothingToShowOrOverALimitGivesWayToText() {
    #expect(safe("<title>T</title><script>1</script><p hidden>x</p>") == nil)
    #expect(safe(String(repeating: "<div>x", count: 2000)) == nil)
  }

  @Test(arguments: 1...50) func whateverComesInOnlyTheAllowlistComesOut(seed: Int) {
    let pieces = """
      <script> </script> <p> </p> <a href="javascript:1"> <a href="/x"> </a> <img src=/1.png onerror=1> \
      <svg> <style> <table> <td> <tr> </div> </main> <form> <base href=//b.example> <li> <!-- --> \
      <iframe> " ' < > & word <math> <noscript> <details> </details> <textarea> <h1>
      """.replacing("> ", with: ">|").parts("|")
    var random = SeededGenerator(seed: seed)
    let html = (1...40).compactMap { _ in pieces.randomElement(using: &random) }.joined(
      separator: "x")
    #expect(SafeHTMLCheck.fault(in: safe(html) ?? "") == nil, "\(html)")
  }

  @Test(arguments: [
    "https://www.a.example/b", "https://bank.example@a.example?x=@y", "https://a.example#@b",
    "https://a.example\\@bank.example/",
  ])
  func theSiteIsWhereALinkReallyLeads(url: String) {
    var entry = Entry(id: "1", kind: .item)
    entry.url = url
    entry.title = "\u{1}"
    #expect(entry.site == "a.example" && entry.headline == url)
  }

  @Test func escapingDropsWhatXMLCannotHold() {
    #expect(
      "a]]>\u{B}\u{0}\u{FFFE}\t\"é<&\u{FFFD}".escapedForMarkup
        == "a]]&gt;\t&quot;é&lt;&amp;\u{FFFD}")
    #expect("yt/@a b&c=é\n%".percentEncoded == "yt/@a%20b%26c%3D%C3%A9%0A%25")
  }

  @Test(arguments: [
    (1, "1 point"), (9999, "9999 points"), (12_999, "12K points"), (4_290_000, "4.2M points"),
    (Int.max, "9223372036854M points"), (Int.min, "\(Int.min) points"),
  ])
  func aBriefFactRoundsLargeNumbers(score: Int, expected: String) {
    var story = Entry(id: "1", kind: .story)
    story.score = score
    #expect(EntryFacts(story).inBrief(withOrigin: false) == [expected])
  }
}
