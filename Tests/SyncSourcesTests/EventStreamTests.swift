import SyncCore
import SyncFakeOrigin
import SyncSources
import Testing

struct EventStreamTests {
  @Test(arguments: 1...20) func eventsDoNotDependOnWhereChunksEnd(seed: Int) throws {
    var (random, parser, events) = (
      SeededGenerator(seed: seed), EventStreamParser(), [ServerEvent]()
    )
    var rest = Array(
      ": comment\r\nevent: put\r\ndata: é\r\ndata:2\r\n\r\ndata: x\r\rdata: unfinished".utf8)[...]
    while !rest.isEmpty {
      let chunk = rest.prefix(random.int(1...9))
      rest = rest.dropFirst(chunk.count)
      events += try parser.feed(Array(chunk))
    }
    #expect(
      events.map { [$0.name, String(utf8: $0.data)] } == [["put", "é\n2"], ["message", "x"]])
  }

  @Test func anEndlessEventIsRefused() {
    var parser = EventStreamParser()
    #expect(throws: Failure.self) {
      try parser.feed([UInt8](repeating: 65, count: EventStreamParser.eventLimit + 1))
    }
  }
}
