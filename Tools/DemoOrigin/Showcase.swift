import FoundationEssentials
import Glibc
import SyncCore
import SyncFakeOrigin
import Synchronization

/// Made-up data with the variety of the real: threads, thumbnails, blogs with pictures, and news.
struct Showcase {
  private static let secondsBetweenStories: UInt32 = 15
  private static let sites = ["example.com", "notes.example.org", "lab.example.net"]
  private static let remarks = [
    "We did much the same, and the hardest part was agreeing on what a timestamp means.",
    "How does it hold up when the disk is full?<p>That is where ours fell over.",
    "It keeps a little room back for that:<p><pre><code>  PRAGMA journal_size_limit = 0;</code></pre>",
    "&gt; nobody has had to restart it<p>That is the <i>only</i> benchmark that I care about.",
    "There is more on this at <a href=\"https://example.org/notes\">example.org/notes</a>.",
  ]

  private let origin: Origin
  private let now = Date()

  init(at origin: Origin) {
    self.origin = origin
    addThreads()
    addThumbnails()
    for blog in Blog.all { blog.serve(at: origin, now: now) }
    origin.route("/paintings/*") { request in
      Reply(bytes: Painting(seed: request.path).bitmap).conditional(on: request)
    }
  }

  /// Each goes in near the top of both lists.
  func keepAddingStories() {
    for id in 300... {
      sleep(Self.secondsBetweenStories)
      origin.hackerNews.withLock { news in
        let model = news.items[id % 240 + 1] ?? .null
        news.items[id] = model.merging([
          "id": id, "time": Date(), "score": id % 40, "descendants": 0, "kids": [Int](),
        ])
        news.rankings["new"]?.insert(id, at: 0)
        news.rankings["top"]?.insert(id, at: 2 + id % 3)
      }
    }
  }

  /// In each, three comments answer the story, and each further one answers an earlier one.
  private func addThreads() {
    origin.hackerNews.withLock { news in
      for story in 1...240 {
        let count = 3 + story * 53 % 19
        let ids = (0..<count).map { story * 1000 + $0 }
        for (index, id) in ids.enumerated() {
          let replies = ids.dropFirst(3 + 2 * index).prefix(2)
          news.items[id] = [
            "id": id, "type": "comment", "by": "user\(id * 31 % 100)", "kids": Array(replies),
            "time": now - .minutes(55 - 2 * index),
            "text": Self.remarks[id * 7 % Self.remarks.count],
          ]
        }
        let site = Self.sites[story % Self.sites.count]
        news.change(
          story,
          ["kids": Array(ids.prefix(3)), "descendants": count, "url": "https://\(site)/\(story)"])
      }
    }
  }

  private func addThumbnails() {
    origin.youTube.withLock { youTube in
      for (index, id) in youTube.videos.keys.sorted().reversed().enumerated() {
        youTube.videos[id]?.thumbnail = "\(origin.url)/paintings/\(id).bmp"
        youTube.videos[id]?.publishedAt = (now - .hours(5 + 41 * index)).timestamp
        youTube.videos[id]?.duration = "PT\(8 + index * 7 % 23)M"
      }
    }
  }
}
