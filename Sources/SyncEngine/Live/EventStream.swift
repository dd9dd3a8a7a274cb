import SyncCore
import SyncHTTP
import SyncSources
import Synchronization

/// One connection to a stream of server-sent events.
final class EventStream: Sendable {
  private struct Reading {
    var parser = EventStreamParser()
    var state = JSON.null
    var failure: Failure?
  }

  /// How many of its source's timeouts a stream may stay silent. Keep-alives come about once in the
  /// default timeout.
  private static let toleratedSilence = 3

  private let stream: LiveStream
  private let deliver: @Sendable (LiveStream.Update) -> Void
  private let reading = Mutex(Reading())

  /// `deliver` is called on the transport's thread.
  init(_ stream: LiveStream, deliver: @escaping @Sendable (LiveStream.Update) -> Void) {
    self.stream = stream
    self.deliver = deliver
  }

  /// Returns why the stream has ended.
  @Loop func listen(for source: ConfiguredSource, services: Services) async -> Failure {
    let result = await Result { try await connect(for: source, services: services) }
    let ending = Failure(.unavailable, "the server ended the stream")
    return reading.withLock { $0.failure } ?? result.failure ?? ending
  }

  @Loop private func connect(for source: ConfiguredSource, services: Services) async throws {
    var policy = FetchPolicy(source, trigger: .stream, bodyLimit: EventStreamParser.eventLimit)
    policy.timeout *= Self.toleratedSilence
    let session = try await FetchSession(policy, store: services.store, clock: services.clock)
    session.begin()
    var fetch = Fetch(stream.url)
    fetch.headers["Accept"] = "text/event-stream"
    let exchange = try await services.client.followingRedirects(fetch, policy: policy) { request in
      var request = request
      request.stream = { [self] in receive($0) }
      return try await services.client.send(request, for: fetch, in: session)
    }
    try exchange.checkIsWholeSuccess()
  }

  /// Returns false to end the connection.
  private func receive(_ bytes: [UInt8]) -> Bool {
    reading.withLock { reading in
      do {
        for event in try reading.parser.feed(bytes) {
          if let update = try stream.interpret(event, &reading.state) { deliver(update) }
        }
        return true
      } catch {
        reading.failure = Failure(error)
        return false
      }
    }
  }
}
