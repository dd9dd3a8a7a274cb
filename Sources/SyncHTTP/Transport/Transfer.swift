import SyncCore

/// One attempt at a request, in flight: it collects the response and enforces the limits. It
/// belongs to the loop's thread until its promise is resolved. That thread is the busiest, so it
/// leaves what parsing it can to whoever waits.
final class Transfer: @unchecked Sendable {
  static let headerLimit = 100_000
  private static let usualHeadSize = 512

  let request: Request
  let attempt: Attempt
  let promise = Promise<Void>()
  /// How often libcurl has had a connection for the request. It sends it again by itself when a
  /// kept one has died.
  var sendCount = 0
  var hasEnded = false
  /// Zero until the final head is complete.
  private(set) var status = 0
  /// Why this has told libcurl to stop: a `Failure` or a `Spool.Overflow`.
  private(set) var objection: (any Error)?
  /// It has told libcurl to stop, since the response serves as far as it has come.
  private(set) var hasEnough = false
  /// Nil until the first byte of the body.
  private(set) var body: BodyCollector?

  private var head: [UInt8] = []
  private var headerSize = 0
  private var lastHeard: ContinuousClock.Instant?

  /// Of the proxies that listen on the same port as the request's host. Nil if there is no proxy.
  private let proxyAddresses: [IPAddress]?

  init(_ request: Request, _ attempt: Attempt, proxyAddresses: [IPAddress]? = nil) {
    self.proxyAddresses = proxyAddresses
    self.request = request
    self.attempt = attempt
    head.reserveCapacity(Self.usualHeadSize)
    if request.isStream { lastHeard = .now }
  }

  /// Only a cancellation resolves the promise of a transfer that has not ended.
  var isCancelled: Bool { promise.isResolved }
  var wasSent: Bool { sendCount > 0 }
  var hasHeardAnything: Bool { headerSize > 0 }
  var hasFinalHead: Bool { HTTPStatus.isFinal(status) }
  var isStreaming: Bool { request.isStream && status == HTTPStatus.ok }

  /// How much longer a stream may stay silent.
  var silenceLeft: Duration? {
    guard let lastHeard else { return nil }
    return request.timeout - lastHeard.duration(to: .now)
  }

  var hasFallenSilent: Bool {
    guard let silenceLeft else { return false }
    return silenceLeft <= .zero
  }

  /// The status and the headers, as the origin has sent them. Not to be read before the final
  /// head is complete or the transfer has ended.
  private(set) lazy var responseHead = Response(status: status, head: head)

  /// The response of a transfer that libcurl has seen through to its end. It can be had only once.
  func response(bodyLimit: Int) throws(Failure) -> Response {
    var response = responseHead
    response.body = try body?.buffer.take(upTo: bodyLimit) ?? []
    guard !codings.isEmpty else { return response }

    // A body that ends with its connection can be cut before its first byte.
    let mayBeEmpty = status != HTTPStatus.ok || response.headers["Content-Length"] == "0"
    let isWhole = body?.isComplete ?? mayBeEmpty
    guard isWhole || hasEnough || saysAllInItsHead else {
      throw .invalidData("the compressed body is cut off")
    }

    let decodedLength = status == HTTPStatus.notModified ? nil : String(response.body.count)
    response.headers["Content-Encoding"] = nil
    response.headers["Content-Length"] = decodedLength
    return response
  }

  /// Whether the request may go through a socket to this place.
  func admits(_ address: @autoclosure () -> IPAddress?, port: Int) -> Bool {
    let isAdmitted =
      request.mayReachPrivateAddress || address()?.isPrivate == false
      || isProxy(address(), port: port)
    objection = isAdmitted ? nil : Failure.privateAddress
    return isAdmitted
  }

  /// libcurl goes to another port than the URL's only for a proxy.
  private func isProxy(_ address: IPAddress?, port: Int) -> Bool {
    guard let proxyAddresses else { return false }
    return port != request.url.port || address.map(proxyAddresses.contains) == true
  }

  /// Returns false to end the transfer.
  func receive(headerLine line: UnsafeRawBufferPointer) -> Bool {
    headerSize += line.count
    guard headerSize <= Self.headerLimit else {
      let limit = ByteCount.brief(Self.headerLimit)
      objection = Failure(.refused, "the headers are over the limit of \(limit)")
      return false
    }
    // What follows the final head is a trailer.
    if hasFinalHead { return true }
    let isEndOfHead = line.first == UInt8(ascii: "\r") || line.first == UInt8(ascii: "\n")
    guard isEndOfHead else {
      head.append(contentsOf: line)
      return true
    }
    endHead()
    guard HTTPStatus.isSuccess(status), let failure = request.objection?(responseHead) else {
      return true
    }
    objection = failure
    return false
  }

  /// Returns false to end the transfer.
  func receive(body piece: UnsafeRawBufferPointer) -> Bool {
    guard !piece.isEmpty else { return true }
    if isStreaming { lastHeard = .now }
    do {
      let body = try body ?? startBody()
      self.body = body
      try body.add(piece)
      return true
    } catch {
      if let failure = error as? Failure {
        let isOverLimit = failure == .bodyOverLimit(of: request.bodyLimit)
        hasEnough = isOverLimit ? request.takesStartOfBody : saysAllInItsHead
      }
      objection = error
      return false
    }
  }

  private func endHead() {
    let code = Response.status(in: head)
    if HTTPStatus.isFinal(code) {
      status = code
    } else {
      // That was an interim response.
      head = []
    }
  }

  private func startBody() throws -> BodyCollector {
    let stream = isStreaming ? request.stream : nil
    let body = try BodyCollector(
      limit: request.bodyLimit, stream: stream, codings: codings, spool: request.spool)
    body.expect(size: Int(responseHead.headers["Content-Length"] ?? "") ?? 0)
    return body
  }

  /// Those that are to be undone.
  private var codings: [ContentCoding] {
    request.wantsDecodedBody ? ContentCoding.layers(in: responseHead.headers) : []
  }

  /// Nobody reads the body of a redirect, and a server that asks for a pause gets it in any case.
  private var saysAllInItsHead: Bool {
    let namesWait = HTTPStatus.isError(status) && responseHead.headers["Retry-After"] != nil
    return HTTPStatus.isRedirection(status) || status == HTTPStatus.tooManyRequests || namesWait
  }
}
