import SyncCore
import SyncFakeOrigin
import Testing

struct ValueTests {
  @Test(arguments: [
    ("90", 90),
    ("1s", 1),
    ("5m", 300),
    ("1h30m", 5400),
    ("7D", 604_800),
    (" 45 minutes ", 2700),
    ("1.5h", 5400),
  ])
  func readsDurations(_ text: String, seconds: Int) {
    #expect(Duration(parsing: text) == .seconds(seconds))
  }

  @Test(arguments: [
    "", "soon", "-5m", "1h30", "5 months", "1e9", "99999999999999999999d", "1..2s", "m",
  ])
  func refusesOtherDurations(_ text: String) {
    #expect(Duration(parsing: text) == nil)
  }

  @Test(arguments: [
    ("512KB", 512_000),
    ("1.5 GiB", 1_610_612_736),
    ("16mb", 16_000_000),
    ("1000", 1000),
  ])
  func readsSizes(_ text: String, bytes: Int) {
    #expect(ByteCount.parse(text) == bytes)
  }

  @Test(arguments: 1...20) func aBriefDurationReadsBackAsNearlyItself(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let magnitude = 1 << random.int(1...28)
    let duration = Duration.seconds(random.int(1...magnitude))
    let read = try #require(Duration(parsing: duration.brief))
    #expect(read <= duration)
    #expect(read > duration * 0.95)
  }
}
