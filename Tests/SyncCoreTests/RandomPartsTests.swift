import SyncCore
import SyncFakeOrigin
import Testing

struct RandomPartsTests {
  private static let site = "https://example.com"

  @Test(arguments: [
    "/private/«9f2c41d7e8b34a60b5c1d2e3f4a59687»/feed.xml",
    "/feeds/«k3j9x0q2m8v7b1n4z6c5».xml",
    "/weather?q=Oslo&appid=«4be1f0a97c2d48e3a6b5908172c3d4e5»&units=metric",
    "/rss?«aKdPqZrTwXbNmLcVfGhJ»",
    "/u/«123e4567-e89b-12d3-a456-426614174000»/podcast.rss",
    "/bot123456:«AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw»/getUpdates",
    "/f?t=«x_Yb7-Qm2Lw_9TzR4v-Kd8»",
    "/f?t=«dGhp%2BcyBpcyBh%2FIHRva2Vu»%3D",
    "/calendar/private-«0a1b2c3d4e5f60718293a4b5c6d7e8f9»/basic.ics",
    "/f/«830174629501837465920184»",
  ])
  func aTokenIsHiddenWhereverItIs(marked: String) {
    let token = String(marked.drop { $0 != "«" }.dropFirst().prefix { $0 != "»" })
    let url = Self.site + marked.filter { $0 != "«" && $0 != "»" }
    #expect(RandomParts.all(inURL: url) == [token])
    let hidden = RandomParts.hiding(inURL: url)
    #expect(hidden == url.replacing(token, with: RandomParts.label(of: token)))
    #expect(RandomParts.hiding(inURL: hidden) == hidden)
  }

  @Test(arguments: [
    "/2024/03/how-i-built-a-5g-router-in-2024/feed", "/wiki/List_of_HTTP_status_codes",
    "/shows/TheDailyShowWithJonStewart.rss", "/tag/internationalization/feed",
    "/kategorie/donaudampfschifffahrt", "/api/GetLatestArticles2024?since=2024-01-15T09:30:00Z",
    "/feeds/1234567890123456789/posts/default", "/p/my-first-post-3f2a9c1b7d4e",
    "/feeds/videos.xml?channel_id=UCXuqSBlHAE6Xw-yeJA0Tunw", "/watch?v=jNQXAC9IVRw",
    "/feeds/videos.xml?playlist_id=PLx0sYbCqOb8TBPRdmBHs5Iftvv9TPboYG",
    "/feeds/videos.xml?playlist_id=UULFXuqSBlHAE6Xw-yeJA0Tunw",
    "/?action=display&url=https%3A%2F%2Fexample.org%2Fblog%2Fposts&format=Atom",
    "/%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8/rss", "/search?q=sqlite+wal+checkpoint+3+51",
    "/v1/forecast?current=temperature_2m,wind_speed_10m,relative_humidity_2m",
  ])
  func wordsAndPublicIDsStay(path: String) {
    #expect(RandomParts.all(inURL: Self.site + path) == [])
  }

  /// Ids are made of it.
  @Test func aLabelNeverChanges() {
    #expect(RandomParts.label(of: "9f2c41d7e8b34a60b5c1d2e3f4a59687") == "REDACTED-92b58df7996a")
    #expect(RandomParts.label(of: "9f2c41d7e8b34a60") == "REDACTED-b87ed8c7")
  }

  private static let small = "abcdefghijklmnopqrstuvwxyz"
  private static let digits = "0123456789"

  @Test(
    arguments: [
      digits + "abcdef", digits + small, small.uppercased() + "234567", small + small.uppercased(),
      digits + small + small.uppercased(), digits + small + small.uppercased() + "-_",
    ], [20, 32])
  func nearlyAllRandomTokensAreHiddenAndStayApart(alphabet: String, length: Int) {
    var random = SeededGenerator(seed: length)
    let letters = Array(alphabet)
    let urls = (1...1000).map { _ in
      Self.site + "/" + String((1...length).map { _ in letters[random.int(0...letters.count - 1)] })
    }
    let hidden = urls.map(RandomParts.hiding(inURL:))
    let shownCount = zip(urls, hidden).count { $0 == $1 }
    #expect(shownCount <= (length < 32 ? 10 : 2))
    #expect(Set(hidden).count == urls.count)
  }
}
