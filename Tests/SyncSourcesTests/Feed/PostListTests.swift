import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncHTTP
import Testing

@testable import SyncSources

struct PostListTests {
  private static let choices: [(place: String, values: [String])] = [
    ("BASE", ["", #" xml:base="https://a.example/""#, #" xml:base="https://b.example/""#]),
    ("FEED", ["One", "Two"]),
    ("ART", ["", #"<itunes:image href="https://a.example/art.png"/>"#]),
    ("LINK", ["", "<link>https://c.example/p/</link>", "<link>https://d.example/</link>"]),
    ("OWN", ["", #"<itunes:image href="https://a.example/art.png"/>"#]),
    ("FILE", ["", #"<enclosure url="https://a.example/a.mp3" type="audio/mpeg"/>"#]),
    ("BODY", ["<b>bold</b>", #"<img src="a.png">"#, #"<a href="b">b</a>"#]),
  ]

  private func feed(_ picks: [Int], outline: String?) throws -> Feed {
    var text = """
      <rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channelBASE><title>FEED</title>\
      ART<item>LINK OWN FILE<description><![CDATA[<p>BODY \(String(repeating: "x ", count: 200))</p>]]>\
      </description></item></channel></rss>
      """
    for (choice, pick) in zip(Self.choices, picks) {
      text = text.replacing(choice.place, with: choice.values[pick])
    }
    let url = try #require(WebURL("https://feed.example/"))
    return try Feed(Array(text.utf8), charset: nil, url: url, outline: outline)
  }

  @Test(arguments: 1...100) func anOutlineNeverChangesWhatAPostComesTo(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    var picks = Self.choices.map { random.int(0...$0.values.count - 1) }
    let outline = try feed(picks, outline: nil).posts.outline
    let changed = random.int(0...picks.count - 1)
    picks[changed] = random.int(0...Self.choices[changed].values.count - 1)
    let plain = try #require(try feed(picks, outline: nil).posts.drafts.items.first?.draft)
    let outlined = try #require(try feed(picks, outline: outline).posts.drafts.items.first?.draft)
    #expect(outlined.isSketch || outlined.entry == plain.entry)
    #expect(outlined.id == plain.id && outlined.checksum == plain.checksum)
    #expect(outlined.fingerprint == plain.fingerprint)
  }

  @Test func aKnownPostIsNotConvertedToFindItsChecksum() throws {
    let picks = Self.choices.map { _ in 0 }
    let post = try #require(try feed(picks, outline: nil).posts.outline.words.first)
    let draft = try feed(picks, outline: "\(post) 42").posts.drafts.items.first?.draft
    #expect(draft?.checksum == 42)
  }
}
