import FoundationEssentials
import SyncStore

extension Turn {
  /// The one that a list has to wait for.
  init(for spacing: ConfiguredList.Spacing, in tables: Tables, at now: Date) throws {
    self.init(
      under: spacing.rule, after: try tables.turns.lastTurn(of: spacing.rule.name),
      pause: try tables.pauses.pause(on: .host(origin: spacing.origin), at: now), at: now)
  }

  static func all(
    under config: Config, in tables: Tables, at now: Date
  ) throws -> [ConfiguredList.Spacing: Turn] {
    var turns: [ConfiguredList.Spacing: Turn] = [:]
    for spacing in config.lists.compactMap(\.spacing).unique() {
      turns[spacing] = try Turn(for: spacing, in: tables, at: now)
    }
    return turns
  }
}
