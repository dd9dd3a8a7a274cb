import FoundationEssentials
import SyncCore
import SyncStore

// A list does not begin before its host's turn, so that one that would wait too long is left for a
// later run, and does not fail halfway.
extension Gate {
  /// By their names, the turns that some lists have to wait for.
  nonisolated static func turns(of lists: [ConfiguredList], in tables: Tables, at now: Date) throws
    -> [String: Turn]
  {
    var turns: [String: Turn] = [:]
    for list in lists {
      guard let (rule, url) = list.spacedHost else { continue }
      let client = Pause.Subject.client(
        asking: url, headers: list.source.headers, login: list.source.login, secrets: [],
        digester: try tables.settings.digester)
      let pauses = try [.host(origin: url.origin), client].compactMap {
        try tables.pauses.pause(on: $0, at: now)
      }
      turns[list.name] = Turn(
        under: rule, after: try tables.turns.lastTurn(of: rule.name),
        pause: pauses.max { $0.end < $1.end }, at: now)
    }
    return turns
  }

  /// Lists go in the order in which they call this. The place keeps the next one back, and is to be
  /// held until the list has taken its turn. Nil for a list that needs none.
  func lineUp(_ list: ConfiguredList) async throws -> Permit? {
    guard let rule = list.spacedHost?.rule else { return nil }
    let line = lines[rule.name] ?? FairShare(places: 1)
    lines[rule.name] = line
    return try await line.take(for: "")
  }

  /// For the first in line, which has been waiting since `start`. Returns the turn if it is too far off.
  func waitForTurn(of list: ConfiguredList, since start: Date, store: Store) async throws -> Turn? {
    guard list.spacedHost != nil else { return nil }
    // The turn may move during the wait, as by the reply to the list before this one.
    while true {
      let now = clock.now
      let turn = try await store.read { try Self.turns(of: [list], in: $0, at: now)[list.name] }
      guard let turn, turn.time > now else { return nil }
      guard turn.isWorthWaitingFor(since: start, timeout: list.source.timeout, at: now) else {
        return turn
      }
      try await clock.sleep(until: turn.time)
    }
  }
}
