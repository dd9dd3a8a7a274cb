import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// Asks for something that no config names yet. It has no store, and so remembers nothing.
@Loop package struct Probe {
  private let client: HTTPClient
  private let session: FetchSession

  /// `secrets` are scrubbed from the log.
  package init(headers: Headers, secrets: [String], client: HTTPClient, clock: WallClock)
    async throws
  {
    self.client = client
    let policy = FetchPolicy(headers: headers, secrets: secrets, bodyLimit: Limits().maxBody)
    session = try await FetchSession(policy, store: nil, clock: clock)
  }

  /// Throws for anything but a success.
  package func reply(to fetch: Fetch) async throws -> Reply {
    let exchange = try await client.send(fetch, in: session)
    try exchange.checkIsWholeSuccess()
    let response = exchange.response
    var reply = Reply(
      url: exchange.url, contentType: response.headers["Content-Type"], body: response.body,
      fetchNumber: exchange.fetchNumber)
    reply.status = response.status
    reply.nextPage = fetch.pagingHeader?.value(in: response.headers).nonEmpty
    return reply
  }
}
