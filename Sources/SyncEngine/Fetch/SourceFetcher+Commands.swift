import SyncCore
import SyncSources

extension SourceFetcher {
  /// Each may hold `max_body` in memory, and take a core.
  private static let mostCommands = 16

  @Loop func run<Value: Sendable>(
    _ command: Command, unless known: String?,
    decode: @escaping @Sendable (Command.Output) throws -> Value
  ) async throws -> Value? {
    let policy = session.policy
    do {
      let output = try await services.commandTurns.withTurn(true, limit: Self.mostCommands) {
        try await command.run(timeout: policy.timeout, bodyLimit: policy.bodyLimit)
      }
      guard output.checksum != known else {
        session.count(\.notModified)
        return nil
      }
      let charge = try await bodies.admit(bodyOf: output.bytes.count)
      defer { bodies.settle(charge) }
      let value = try await services.decoders.run { try decode(output) }
      session.count(\.downloaded)
      return value
    } catch let failure as Failure {
      session.count(\.failed)
      throw failure
    }
  }
}
