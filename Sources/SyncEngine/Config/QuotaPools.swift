import SyncSources
import Synchronization

/// Which of a config's sources have the same key, and so the same quota. Each joins as it is read.
final class QuotaPools: Sendable {
  struct Member: Sendable {
    let name: String
    let source: any RationedSource
    let every: Duration
  }

  private let membersByKey = Mutex([String: [Member]]())

  func add(_ member: Member) {
    guard let key = member.source.quota.key.secret else { return }
    membersByKey.withLock { $0[key, default: []].append(member) }
  }

  func members(withKey key: String) -> [Member] { membersByKey.withLock { $0[key] ?? [] } }
}
