import Dispatch
import Glibc
import SyncCore
import SyncFakeOrigin
import Synchronization

/// `SyncDemoOrigin [--slow] [--restless] [--showcase]`: serves made-up data for every type of source on loopback, and prints its URL.
///
/// `--slow` adds 50 ms to each request. `--restless` keeps changing the data, and fails some requests in various ways.
/// `--showcase` adds what is worth looking at in the web page.
@main
enum DemoOrigin {
  private static let serial = Mutex(0)

  static func main() throws {
    let origin = try Origin(keepsLog: false)
    let isRestless = CommandLine.arguments.contains("--restless")
    origin.youTube.withLock { _ = $0.addChannel("@workshop", uploads: 12) }
    origin.hackerNews.withLock { news in
      news.users["ann"] = [
        "id": "ann", "karma": 12, "created": 1_200_000_000, "about": "Keeps <i>notes</i>.",
      ]
      news.change(1, ["kids": [901]])
      news.change(
        901, ["type": "comment", "by": "ann", "time": 1_700_000_000, "text": "A good <i>year</i>."])
    }
    origin.route("/feed.xml") { request in
      let items = latest.map {
        """
        <item><guid>\($0)</guid><title>Post \($0)</title><link>/posts/\($0)</link>\
        <description>Words.</description></item>
        """
      }
      return Reply("<rss><channel><title>A blog</title>\(items.joined())</channel></rss>")
        .conditional(on: request)
    }
    origin.route("/posts/*") { request in
      let number = request.path.parts("/").last ?? ""
      return Reply(page(ofPost: number), headers: ["Content-Type": "text/html; charset=utf-8"])
    }
    origin.route("/photos.json") { request in
      let items = latest.map {
        ["id": $0, "title": "Photo \($0)", "image_url": "/images/\($0).gif"] as JSON
      }
      return Reply(items.json.text).conditional(on: request)
    }
    origin.route("/images/*") {
      Reply("GIF89a" + String(repeating: $0.path, count: 500)).conditional(on: $0)
    }
    origin.route("/status.json") { Reply("{\"serial\": \(serial.current)}").conditional(on: $0) }
    if CommandLine.arguments.contains("--slow") {
      origin.interceptor.withLock { $0 = { _ in usleep(50_000) == 0 ? nil : .hangUp } }
    } else if isRestless {
      let faults = [
        Reply.hangUp, .stall, Reply("down", status: 500), Reply("<html>Log in</html>"),
        Reply("{\"cut"),
      ]
      origin.interceptor.withLock {
        $0 = { _ in Int.random(in: 0..<200) == 0 ? faults.randomElement() : nil }
      }
    }
    let showcase = CommandLine.arguments.contains("--showcase") ? Showcase(at: origin) : nil
    File.write(Array("\(origin.url)\n".utf8), to: STDOUT_FILENO)
    showcase?.keepAddingStories()
    while true {
      usleep(isRestless ? 100_000 : 60_000_000)
      if isRestless { stir(origin, serial: serial.withLock { exchange(&$0, with: $0 + 1) }) }
    }
  }

  private static var latest: [Int] {
    (0..<10).map { serial.current / 2 + 10 - $0 }
  }

  private static func page(ofPost number: String) -> String {
    """
    <!doctype html><title>Post \(number) | A blog</title><meta name="author" content="ann">
    <nav><a href="/">Home</a> <a href="/archive">Archive</a> <a href="/about">About</a></nav>
    <div class="post"><h1>Post \(number)</h1>
    <p>The tide gauge at the end of the pier has written one line to a text file every six minutes
    since 1979, and nobody has had to restart it.</p>
    <figure><img src="/images/gauge-\(number).gif"><figcaption>The gauge</figcaption></figure>
    <p>This year we moved those lines into SQLite. The import took four seconds, and the first query
    found the night on which the clock was set back twice.</p>
    <div class="share"><a href="/share">Share this post</a></div></div>
    <footer>Made-up data. No rights reserved.</footer>
    """
  }

  /// A new story with a comment takes the top place, so the ranking is always a run of falling ids.
  private static func stir(_ origin: Origin, serial: Int) {
    origin.hackerNews.withLock { news in
      let id = 1000 + serial
      for story in news.items[id - 1] == nil ? Array(id - 60...id) : [id] {
        news.change(
          story, ["type": "story", "title": "Story \(story)", "kids": [story + 1_000_000_000]])
        news.change(
          story + 1_000_000_000, ["type": "comment", "by": "ann", "text": "On <i>\(story)</i>"])
      }
      news.rankings["top"] = Array((id - 60...id).reversed())
      news.change(id - 5, ["score": serial])
      news.push("/v0/topstories.json", news.rankings["top"])
      news.push("/v0/updates.json", ["items": [id - 5]] as JSON)
    }
    guard serial % 20 == 0 else { return }
    origin.youTube.withLock { _ = $0.addVideos(1, to: "UC000000" + Checksum("@workshop").hex) }
  }
}
