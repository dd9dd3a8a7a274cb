import FoundationEssentials
import SyncCache

/// The latest replies for lists, which dashboards ask for again and again. Each is good until the
/// next commit that changes the file's version, or until time alone makes its list stale or lets
/// an entry expire.
final class RecentReplies {
  struct Key: Hashable {
    let name: String
    let page: Int?
    let limit: Int?
    let format: API.ListFormat
  }

  private static let mostReplies = 1000
  private static let mostBytes = 64_000_000

  private var version: FileVersion?
  private var replies: [Key: (reply: Reply, until: Date)] = [:]
  private var bytes = 0

  func reply(for key: Key, in version: FileVersion?, at now: Date) -> Reply? {
    if version != self.version {
      removeAll()
      self.version = version
    }
    guard let kept = replies[key], now < kept.until else { return nil }
    return kept.reply
  }

  /// The reply must have been read after the last call of `reply(for:in:at:)`.
  func keep(_ reply: Reply, for key: Key, until: Date) {
    guard version != nil, reply.body.count <= Self.mostBytes else { return }
    if replies.count >= Self.mostReplies || bytes + reply.body.count > Self.mostBytes {
      removeAll()
    }
    replies[key] = (reply, until)
    bytes += reply.body.count
  }

  func removeAll() {
    replies = [:]
    bytes = 0
  }
}
