import CSyncSystem
import Glibc
import SyncCache
import SyncCore
import SyncPresent

/// `syncquery serve`: wires the parts together, and runs them on one thread.
package final class Server {
  /// How long after a request the memory that it took is given back.
  private static let tidyingDelay = Duration.seconds(5)

  private let cache: CacheReader
  private let loop: EventLoop
  private let http: HTTPServer
  private let streams: EventStreams
  private let stopSignals: [Event]

  /// It listens from now on, and answers once it runs.
  package init(cache: CacheReader, address: ListenAddress, access: Access) throws {
    let limits = ServerLimits()
    let loop = try EventLoop()
    self.loop = loop
    self.cache = cache
    http = try HTTPServer(on: address, loop: loop, limits: limits)
    streams = try EventStreams(cache: cache, server: http, loop: loop, limits: limits)
    stopSignals = try [SIGTERM, SIGINT].map { try Event.signal($0, on: loop) }
    for signal in stopSignals { signal.action = http.stop }

    let recentReplies = RecentReplies()
    let tidying = try Event.timer(on: loop)
    tidying.action = {
      recentReplies.removeAll()
      malloc_trim(0)
    }
    let router = Router(
      access: access, api: API(lookup: Lookup(cache), recentReplies: recentReplies),
      site: try Site(lookup: Lookup(cache), links: Links(token: access.token)), streams: streams)
    http.respond = { request in
      if !tidying.isScheduled { tidying.schedule(after: Self.tidyingDelay) }
      return router.reply(to: request)
    }
  }

  /// The address of the front page, without the token.
  package var address: String { "http://\(http.address.reachable)/" }

  /// Returns after SIGTERM or SIGINT.
  package func run() throws {
    let doorbell = try Doorbell()
    let commit = try Event.readable(doorbell.descriptor, on: loop)
    commit.action = { [streams] in
      doorbell.answer()
      streams.didCommit()
    }
    let watch = Task(executorPreference: WorkQueue()) { [commits = cache.allCommits()] in
      for await _ in commits { doorbell.ring() }
    }
    defer { watch.cancel() }
    try withExtendedLifetime(commit, loop.run)
  }
}
