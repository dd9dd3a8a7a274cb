import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Synchronization
import Testing

@testable import SyncEngine

@Loop struct DecoderPoolTests {
  @Test func decodersRunSideBySideUpToTheWidthWhileTheLoopGoesOn() async throws {
    let pool = DecoderPool(cores: 3)
    let begun = Mutex(0)
    // The three decoders that fit, and then the loop.
    let meeting = Meeting(of: 4)
    let decoders = (1...5).map { _ in
      Loop.start {
        await Result {
          try await pool.run {
            begun.withLock { $0 += 1 }
            return meeting.attend()
          }
        }
      }
    }
    while begun.current < 3 { try await Alarm.sleep(for: .milliseconds(5)) }
    await Task.yield()
    #expect(begun.current == 3)
    #expect(meeting.attend())
    for decoder in decoders { #expect(try await decoder.value.get()) }
  }
}
