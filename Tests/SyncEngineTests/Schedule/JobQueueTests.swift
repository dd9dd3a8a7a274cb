import SyncCore
import SyncTestSupport
import Testing

@testable import SyncEngine

@Loop struct JobQueueTests {
  let rig: Rig
  let queue: JobQueue

  init() async throws {
    rig = try await Rig()
    queue = JobQueue(log: rig.log)
  }

  @Test func jobsOnOneListTakeTurnsAndAWaitingOneServesAllWhoAsk() async throws {
    let hold = Promise<Void>()
    var events: [String] = []
    let first = queue.addInTurn(.refresh(list: "a", .hand), source: "s") { takePlace in
      _ = try await takePlace()
      try await hold.value()
      events.append("first")
      return Outcome(subject: "a")
    }
    let others = ["second", "third"].map { name in
      queue.addInTurn(.more(list: "a"), source: "s") { _ in
        events.append(name)
        return Outcome(subject: "a")
      }
    }
    _ = await queue.addInTurn(.more(list: "b"), source: "s") { _ in Outcome(subject: "b") }.outcome
    hold.resolve(.success(()))
    #expect(await ([first] + others).outcomes().count == 2)
    #expect(events == ["first", "second"])
  }

  @Test func aFailureThatNobodyWaitsForIsLoggedAndACancellationIsNot() async throws {
    let failure = Failure(.unavailable, "trouble")
    queue.add(.reorder(list: "a", ids: [])) { throw failure }
    queue.spawn("a task") { throw failure }
    queue.spawn("a wait") { try await Alarm.sleep(for: .days(1)) }
    await queue.stop()
    let expected = ["a task: trouble", "live updates of a: trouble"]
    #expect(rig.messages.sorted() == expected)
  }
}
