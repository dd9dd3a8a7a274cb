import SyncHTML
import Testing

struct PlainTextTests {
  @Test(arguments: [
    ("<p>One  &amp;\n two</p><p>three<br>four</p>", "One & two\n\nthree\nfour"),
    ("<ul><li>a<li>b</ul><table><tr><td>c<td>d</table>", "- a\n- b\n\nc d"),
    ("a<pre>if x {\n\treturn &lt;y&gt;\n}</pre>b", "a\n\nif x {\n\treturn <y>\n}\n\nb"),
    ("a<script>if (1<2) '<p>'</script><STYLE>p {}</style><!-- <p> -->b", "ab"),
    ("<a title='>'>a</a> < b &c; &amp;lt;", "a < b &c; &lt;"),
    ("<a href='http://a.example/long'>http://a.example/l...</a>", "http://a.example/long"),
    ("&#146; \u{92}", "’ ’"),
    ("<p>it&#39s&#32;&#32;so", "it's so"),
    ("a<b c='", "a"),
    ("&check; &NotEqualTilde; &CounterClockwiseContourIntegral; &fjlig;", "✓ ≂̸ ∳ fj"),
    ("&copy 1999 &#x41z ?a=1&copy=2 &check", "© 1999 Az ?a=1&copy=2 &check"),
    (
      "10<sup>6</sup> 10<sup>−3</sup> 2<sup>n</sup> e<sup>i π</sup> 9<sup>1.5</sup>",
      "10⁶ 10⁻³ 2^n e^(i π) 9^1.5"
    ),
    ("H<sub>2</sub>O x<sub>max</sub> 1<sup>3</sup>/<sub>4</sub>", "H₂O x_max 1³/₄"),
    (
      "1<sup>st</sup> a<sup>[1]</sup> b<sup>™</sup> <sup>small print</sup>",
      "1st a[1] b™ small print"
    ),
    ("<math><mn>1</mn><mfrac><mn>3</mn><mn>4</mn></mfrac></math>.", "1 3/4."),
    (
      "<m:math><m:mfrac><m:mrow><m:mi>a</m:mi><m:mo>+</m:mo><m:mn>1</m:mn></m:mrow>"
        + "<m:msqrt><m:msup><m:mi>b</m:mi><m:mn>2</m:mn></m:msup></m:msqrt></m:mfrac></m:math>",
      "(a+1)/(√(b²))"
    ),
    (
      "a <span><math><semantics><mi>x</mi><annotation encoding='application/x-tex'>x^2</annotation>"
        + "</semantics></math></span><span aria-hidden='true'><span>x</span>2</span> b", "a x^2 b"
    ),
    (
      "a <script type='math/tex'>x<y</script> <img class='latex' alt='z^2' src='a.png'>",
      "a x<y z^2"
    ),
    (
      "<ol start='3'><li><p>a</p><li>b<ul><li>c</ul><li value='9'>d<li></ol>",
      "3. a\n\n4. b\n\n- c\n\n9. d"
    ),
    ("XIX<sup>e</sup> M<sup>me</sup> 1<sup>ST</sup>", "XIXᵉ Mme 1ST"),
    ("<math><msup><mi>e</mi><mrow><mi>s</mi><mi>t</mi></mrow></msup></math>", "e^(st)"),
    ("<math><msup><mrow><mi>x</mi><mi>y</mi></mrow><mn>2</mn></msup></math>", "(xy)²"),
    ("<math><msup><mi>sin</mi><mn>2</mn></msup><mi>x</mi><mi>y</mi></math>", "sin² xy"),
    (
      "<math><mfenced open='[' close=']'><mfrac linethickness='0'><mi>n</mi><mi>k</mi></mfrac></mfenced></math>",
      "[n choose k]"
    ),
    (
      "<i class='deadline-notice'>31.12.2025</i> <i style='user-select:none'>12</i>",
      "31.12.2025 12"
    ),
    ("<pre class='line-numbers'><code class='linenums'>42</code></pre>", "42"),
    (
      "<div class='step-gutter'>1.</div><pre>a</pre>b<div class='gutter'></div>c",
      "1.\n\na\n\nb\nc"
    ),
    ("<ol reversed><li>a<ol><li>b</ol><li>c</ol>", "2. a\n\n1. b\n\n1. c"),
    ("<td class='gutter'><pre>1\n2</pre></td><td><pre class='linenos'>7 + 8</pre>", "7 + 8"),
    (
      "<pre><i style='user-select:none'>1</i>a\n<i class='ln'>2</i><i class='number'>3</i></pre>",
      "a\n3"
    ),
  ])
  func htmlReadsAsABrowserShowsIt(html: String, text: String) {
    #expect(PlainText.from(html: html) == text)
  }

  @Test func htmlWithNothingToReadHasNoText() {
    #expect(PlainText.from(html: " <p><img src='a'></p>\n") == nil)
  }

  @Test(arguments: [
    ("<em>Dune</em> again", "Dune again"),
    ("<p>All of\nit</p>", "All of it"),
    ("<p>One</p><p>Two</p>", "One Two"),
    ("Big<span> sale </span>now", "Big sale now"),
    ("One<br/>Two", "One Two"),
    ("<b>One</b> <img src='a.png'/>", "One"),
    ("The <br> tag (<img>)", "The <br> tag (<img>)"),
    ("Why Vec<T> rocks", "Why Vec<T> rocks"),
    ("The <dialog> element", "The <dialog> element"),
    ("Why </div> soup hurts", "Why </div> soup hurts"),
    ("Use <b> and </b> less", "Use <b> and </b> less"),
    ("10<sup>6</sup> < 2<sup>20</sup>", "10⁶ < 2²⁰"),
    ("Q&amp;A &amp;amp;", "Q&A &amp;"),
  ])
  func aTitleLosesItsFormattingAndKeepsTheTagsThatItNames(title: String, text: String) {
    #expect(Headline.text(of: title) == text)
  }

  @Test func tellsHTMLFromText() {
    #expect(["a<br>b", "<x y='z'>", "</x>"].allSatisfy(PlainText.hasTags))
    #expect(!["Vec<T>", "<ann@example.com>", "1 < 2 > 0"].contains(where: PlainText.hasTags))
  }
}
