import SyncCache
import SyncCore
import SyncPresent

/// `/events`. A commit is read once, and all streams get the same bytes.
final class EventStreams {
  /// A line that starts with a colon means nothing to a client.
  private static let comment = Array(":\n\n".utf8)

  private let cache: CacheReader
  private unowned let server: HTTPServer
  private let limits: ServerLimits
  private let heartbeat: Event
  /// Nil while nobody listens.
  private var tracker: ListTracker?

  init(cache: CacheReader, server: HTTPServer, loop: EventLoop, limits: ServerLimits) throws {
    self.cache = cache
    self.server = server
    self.limits = limits
    heartbeat = try Event.timer(on: loop)
    heartbeat.action = { [weak self] in self?.beat() }
  }

  /// The start of a new stream. That may be before there is a cache.
  func open() throws -> Reply {
    guard server.streamCount < limits.streams else {
      let message = "\(limits.streams) streams are open, which is the limit"
      throw Refusal(.unavailable, message, headers: ["Retry-After": "30"])
    }
    if tracker == nil {
      tracker = ListTracker()
      heartbeat.schedule(after: limits.heartbeat)
    }
    try announceChanges()
    let opening = Self.events(tracker?.states ?? [])
    var reply = Reply(type: "text/event-stream", body: opening.isEmpty ? Self.comment : opening)
    reply.isStream = true
    // Or nginx would hold the events back.
    reply.headers["X-Accel-Buffering"] = "no"
    return reply
  }

  func didCommit() {
    // A cache that cannot be read has no news. Every other route says what is wrong with it.
    try? announceChanges()
  }

  private func announceChanges() throws {
    guard tracker != nil else { return }
    let outlines = try cache.unlessDamaged { try cache.outlines() }
    guard let news = tracker?.update(with: outlines ?? []), !news.isEmpty else { return }
    server.broadcast(Self.events(news))
  }

  private func beat() {
    guard server.streamCount > 0 else {
      tracker = nil
      return
    }
    server.broadcast(Self.comment)
    heartbeat.schedule(after: limits.heartbeat)
  }

  private static func events(_ news: [ListNews]) -> [UInt8] {
    news.flatMap { "data: ".utf8 + $0.json.bytes + "\n\n".utf8 }
  }
}
