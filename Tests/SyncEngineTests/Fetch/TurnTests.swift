import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncStore
import Testing

@testable import SyncEngine

struct TurnTests {
  private let now = Date(unixSeconds: 1_000_000)
  private let rule = HostRules.Rule(name: "a.example", interval: .minutes(1))

  private func config(hosts: JSON, sources: JSON = [:]) throws -> Config {
    let json: JSON = ["hosts": hosts, "sources": sources]
    return try Config(json.text, path: nil, environment: Environment([:]))
  }

  private func feed(at host: String, timeout: Int = 30) -> JSON {
    ["type": "feed", "url": "https://\(host)/feed", "timeout": timeout]
  }

  @Test func aTurnFromBeforeTheClockWentBackHoldsNobodyUp() {
    #expect(Turn(under: rule, after: now - .seconds(1), at: now).time == now + .seconds(59))
    #expect(Turn(under: rule, after: now + .days(1), at: now).time <= now)
  }

  @Test func aNameCoversItsSubdomainsUnlessTheyHaveTheirOwn() throws {
    let every: JSON = ["interval": "1m"]
    let hosts = ["a.example", "www.a.example.", "x.api.a.example", "nota.example", "[::1]:8080"]
    let sources = zip(0..., hosts).map { JSON.Member("s\($0)", feed(at: $1)) }
    let config = try config(
      hosts: ["A.example": every, "api.a.example": every, "::1": every], sources: .object(sources))
    #expect(
      config.lists.map(\.spacedHost?.rule.name)
        == ["a.example", "a.example", "api.a.example", nil, "::1"])
  }

  @Test(arguments: [
    (#"{"https://www.a.example/x": {"interval": 1}}"#, #"such as "www.a.example""#),
    (#"{"*.a.example": {"interval": 1}}"#, #"such as "a.example""#),
    (#"{"a.example:8080": {"interval": 1}}"#, #"such as "a.example""#),
    (#"{"": {"interval": 1}}"#, "a host's name"),
    (#"{"a.example": "1m"}"#, #"{"interval": "1m"}"#),
    (#"{"a.example": {"intervall": 1}}"#, #"did you mean "interval"?"#),
    (#"{"a.example": {}}"#, "expected a duration"),
    (#"{"a.example": {"interval": "2d"}}"#, "up to a day"),
    (#"{"a.example": {"interval": 1}, "A.example": {"interval": 1}}"#, "twice"),
  ])
  func aMistakeIsNamed(hosts: String, message: String) {
    let failure = Result { try config(hosts: JSON(text: hosts) ?? .null) }.failure
    #expect(failure?.description.contains(message) == true, "\(failure as Any)")
  }

  @Test func moreListsThanTurnsGetAdvice() throws {
    let sources: JSON = ["a": feed(at: "a.example"), "b": feed(at: "a.example")]
    #expect(
      try config(hosts: ["a.example": ["interval": "30m"] as JSON], sources: sources).advice == [])
    let crowded = try config(hosts: ["a.example": ["interval": "40m"] as JSON], sources: sources)
    #expect(crowded.advice.first?.contains("2 lists takes 1h20m") == true)
  }

  @Test(arguments: 1...100) func nobodyOvertakesAndTheDaemonWakesWhenSomeoneCanGo(seed: Int) throws
  {
    var random = SeededGenerator(seed: seed)
    let names = (1...6).map { "s\($0)" }
    let sources = names.map {
      JSON.Member($0, feed(at: "\($0).\(rule.name)", timeout: random.int(1...90)))
    }
    let config = try config(
      hosts: [rule.name: ["interval": "1m"] as JSON], sources: .object(sources))
    let dueTimes = names.map {
      ListTable.DueTime(list: $0, date: now + .seconds(random.int(-900...900)))
    }
    let turn = Turn(under: rule, after: now - .seconds(random.int(0...80)), at: now)
    let turns = Dictionary(
      uniqueKeysWithValues: config.lists.filter { $0.spacedHost != nil }.map { ($0.name, turn) })
    let agenda = Agenda(
      dueTimes, turns: turns, config: config, busy: [], unsaved: UnsavedBackoffs(),
      at: now)

    let longestWaiting = dueTimes.sorted { $0.date < $1.date }.map(\.list)
    #expect(longestWaiting.starts(with: agenda.jobs(at: now).map(\.subject)))
    let wait = try #require(agenda.timeUntilNext(at: now, jitter: random.fraction()))
    #expect(now + wait + .milliseconds(1) >= turn.time)
    #expect(agenda.jobs(at: now + max(wait, .zero)).first?.subject == longestWaiting.first)
  }
}
