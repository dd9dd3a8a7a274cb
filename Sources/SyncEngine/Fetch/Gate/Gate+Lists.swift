import FoundationEssentials
import SyncCore
import SyncStore

// A list does not begin before its host's turn, so that one that would wait too long is left for a
// later run, and does not fail halfway.
extension Gate {
  enum Verdict {
    /// The place keeps the next list back until this one has taken its turn.
    case go(place: Permit?)
    case putOff(until: Turn)
  }

  /// By their origins, the turns that some lists have to wait for.
  nonisolated static func turns(of lists: [ConfiguredList], in tables: Tables, at now: Date) throws
    -> [String: Turn]
  {
    var turns: [String: Turn] = [:]
    for (rule, origin) in lists.lazy.compactMap(\.spacedHost) where turns[origin] == nil {
      turns[origin] = Turn(
        under: rule, after: try tables.turns.lastTurn(of: rule.name),
        pause: try tables.pauses.pause(on: .host(origin: origin), at: now), at: now)
    }
    return turns
  }

  /// Lists go in the order in which they call this. Each has been waiting since `start`.
  func lineUp(_ list: ConfiguredList, since start: Date, store: Store) async throws -> Verdict {
    guard let (rule, origin) = list.spacedHost else { return .go(place: nil) }
    let line = lines[rule.name] ?? FairShare(places: 1)
    lines[rule.name] = line
    var place: Permit? = try await line.take(for: "")
    defer { place?.release() }
    // The turn may move during the wait, as by the reply to the list before this one.
    while true {
      let now = clock.now
      let turn = try await store.read { try Self.turns(of: [list], in: $0, at: now)[origin] }
      guard let turn, turn.time > now else { return .go(place: place.take()) }
      guard turn.isWorthWaitingFor(since: start, timeout: list.source.timeout, at: now) else {
        return .putOff(until: turn)
      }
      try await clock.sleep(until: turn.time)
    }
  }
}
