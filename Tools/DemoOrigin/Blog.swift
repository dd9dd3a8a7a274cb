import FoundationEssentials
import SyncCore
import SyncFakeOrigin

/// A made-up blog, whose feed has only the start of each post.
struct Blog: Sendable {
  static let all = [
    Blog(
      name: "harbour", title: "Harbour notes", hoursBetweenPosts: 17,
      posts: [
        "Forty years of tides in one file", "The night when the clock went back twice",
        "Calibrating a gauge with a bucket", "What the fog horn logs",
        "A spring tide, by the minute",
      ]),
    Blog(
      name: "ridge", title: "From the ridge", hoursBetweenPosts: 26,
      posts: [
        "A weather station that survives the winter", "Solar power at 2,000 metres",
        "Why the hut has no router", "Counting hikers with a pressure mat",
      ]),
    Blog(
      name: "plain", title: "Plain text", hoursBetweenPosts: 35,
      posts: [
        "Reading offline, on purpose", "Small programs that stay up", "In praise of cron",
        "One file is enough",
      ]),
  ]

  private static let opening = """
    The logger has written one line to a text file every six minutes since 1979, and nobody has had \
    to restart it. This year we moved those lines into SQLite.
    """

  let name: String
  let title: String
  let hoursBetweenPosts: Int
  let posts: [String]

  func serve(at origin: Origin, now: Date) {
    origin.route("/\(name).xml") { Reply(feed(now: now)).conditional(on: $0) }
    for (number, post) in posts.enumerated() {
      origin.route("/\(name)/\(number)") { _ in
        Reply(page(post, number: number), headers: ["Content-Type": "text/html; charset=utf-8"])
      }
    }
  }

  private func picture(_ number: Int) -> String { "/paintings/\(name)-\(number).bmp" }

  private func feed(now: Date) -> String {
    let items = posts.enumerated().map { number, post in
      let date = now - .hours(hoursBetweenPosts * number + hoursBetweenPosts / 8)
      return """
        <item><title>\(post)</title><link>/\(name)/\(number)</link><pubDate>\(date.timestamp)</pubDate>
        <description><![CDATA[<img src="\(picture(number))"><p>\(Self.opening)]]></description></item>
        """
    }
    return "<rss><channel><title>\(title)</title>\(items.joined())</channel></rss>"
  }

  private func page(_ post: String, number: Int) -> String {
    """
    <!doctype html><title>\(post) | \(title)</title>
    <nav><a href="/">Home</a> <a href="/archive">Archive</a></nav>
    <article><h1>\(post)</h1><p>\(Self.opening)</p>
    <figure><img src="\(picture(number))"><figcaption>The view from the logger</figcaption></figure>
    <h2>The import</h2>
    <p>It took four seconds, and the first query found the night on which the clock was set back
    twice. We had been looking for that for years, with <code>grep</code> and a ruler.</p>
    <pre>SELECT day, count(*) FROM reading GROUP BY day HAVING count(*) != 240;</pre>
    <p>Three kinds of day came out of it, and each has a story that somebody still remembers:</p>
    <ul><li>days with a power cut,</li><li>days on which the paper was changed,</li>
    <li>and two days that lasted <em>twenty-six</em> hours.</li></ul>
    <blockquote>Write it down in a form that a stranger can read.</blockquote>
    <p>That was taped to the inside of the lid. It is the only documentation, and it was enough.</p>
    </article><footer>Made-up data. No rights reserved.</footer>
    """
  }
}
