import SyncCore
import SyncFakeOrigin

// Many feeds with much text.
extension Sandbox {
  /// Serves at `/NAME` the posts with these numbers, each of about `size` bytes. A post's text has
  /// the word `NAMEwordNUMBER`, and is the same each time.
  package func publish(_ name: String, posts: some Sequence<Int>, size: Int = 300) {
    let items = posts.map { number in
      var random = SeededGenerator(seed: Checksum("\(name) \(number)").value)
      let words = (0..<size / 6).map { _ in "w\(random.int(1000...9999))" }.joined(separator: " ")
      return """
        <item><guid>\(number)</guid><title>Post \(number)</title>\
        <description><![CDATA[<p>\(name)word\(number) \(words)</p>]]></description></item>
        """
    }
    origin.serve(
      "/\(name)", "<rss><channel><title>\(name)</title>\(items.joined())</channel></rss>")
  }

  /// A source with a list for each name, whose feed is at `/NAME`.
  package func subscriptions(_ names: [String], _ keys: JSON = [:]) throws -> JSON {
    let outlines = names.map { #"<outline text="\#($0)" xmlUrl="\#(origin.url)/\#($0)"/>"# }
    try write("<opml><body>\(outlines.joined())</body></opml>", to: "feeds.opml")
    return (["type": "feed", "opml": "feeds.opml"] as JSON).merging(keys)
  }

  /// Publishes feeds that are named `f0`, `f1` and so on, and returns their source.
  package func feeds(_ count: Int, posts: Int, size: Int, _ keys: JSON = [:]) throws -> JSON {
    let names = (0..<count).map { "f\($0)" }
    for name in names { publish(name, posts: 1...posts, size: size) }
    return try subscriptions(names, keys)
  }

}
