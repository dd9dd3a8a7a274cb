import SyncCore

/// One attempt at a request, in flight: it collects the response and enforces the limits. It belongs to the loop's
/// thread until its promise is resolved. That thread is the busiest, so it leaves the parsing to whoever waits.
final class Transfer: @unchecked Sendable {
  static let privateAddress = Failure(
    .refused, "refused to follow a link to a private address; set allow_private_hosts to permit it")
  static let headerLimit = 100_000

  let request: Request
  let attempt: Attempt
  let promise = Promise<Void>()
  /// How often libcurl has had a connection for the request. It sends it again by itself when a kept one has died.
  var sendCount = 0
  var hasEnded = false
  /// Set if the request never left, because a `Brake` has answered it.
  var standIn: Response?
  /// Zero until the final head is complete.
  private(set) var status = 0
  /// Why this has told libcurl to stop: a `Failure`, or an `Attempt.Retry`.
  private(set) var objection: (any Error)?
  /// Nil until the first byte of the body.
  private(set) var body: BodyCollector?

  private var head: [UInt8] = []
  private var headerSize = 0
  private var lastHeard: ContinuousClock.Instant?

  init(_ request: Request, _ attempt: Attempt) {
    self.request = request
    self.attempt = attempt
    head.reserveCapacity(512)
    if request.stream != nil { lastHeard = .now }
  }

  var wasSent: Bool { sendCount > 0 }
  var hasHeardAnything: Bool { headerSize > 0 }

  /// How much longer a stream may stay silent.
  var silenceLeft: Duration? { lastHeard.map { request.timeout - $0.duration(to: .now) } }

  /// The status and the headers, as the origin has sent them.
  private(set) lazy var responseHead = Response(status: status, head: head)

  /// The response of a transfer that libcurl has seen through to its end.
  func response() throws(Failure) -> Response {
    if let standIn { return standIn }
    var response = responseHead
    response.body = body?.bytes ?? []
    guard isDecoded(ContentCoding(response.headers)) else { return response }
    // A body that ends with its connection can be cut before its first byte.
    let mayBeEmpty = status != 200 || response.headers["Content-Length"] == "0"
    let isWhole = if let body { body.isComplete } else { mayBeEmpty }
    guard isWhole else { throw .invalidData("the compressed body is cut off") }
    response.headers["Content-Encoding"] = nil
    response.headers["Content-Length"] = status == 304 ? nil : String(response.body.count)
    return response
  }

  func admits(_ address: @autoclosure () -> IPAddress?) -> Bool {
    let isAdmitted = request.mayReachPrivateAddress || address()?.isPrivate == false
    objection = isAdmitted ? nil : Self.privateAddress
    return isAdmitted
  }

  /// Returns false to end the transfer.
  func receive(headerLine line: UnsafeRawBufferPointer) -> Bool {
    headerSize += line.count
    guard headerSize <= Self.headerLimit else {
      objection = Failure(
        .refused, "the headers are over the limit of \(ByteCount.brief(Self.headerLimit))")
      return false
    }
    // What follows a complete head is a trailer.
    guard status == 0 else { return true }
    let isEndOfHead = line.first == UInt8(ascii: "\r") || line.first == UInt8(ascii: "\n")
    if !isEndOfHead {
      head.append(contentsOf: line)
    } else if case let code = Response.status(in: head), code >= 200 {
      status = code
    } else {
      // That was an interim response.
      head = []
    }
    return true
  }

  /// Returns false to end the transfer.
  func receive(body piece: UnsafeRawBufferPointer) -> Bool {
    guard !piece.isEmpty else { return true }
    if request.stream != nil, status == 200 { lastHeard = .now }
    do {
      let body = try body ?? startBody()
      self.body = body
      try body.add(piece)
      return true
    } catch {
      objection = error
      return false
    }
  }

  private func startBody() throws -> BodyCollector {
    let response = responseHead
    var format: Inflater.Format?
    switch (attempt.decoder, ContentCoding(response.headers)) {
    case (.zlib, .inflatable(let found)): format = found
    case (.zlib, .other) where mayAskAgain(after: response): throw retry(decodingWith: .libcurl)
    case (.libcurl, .inflatable): throw retry(decodingWith: .zlib)
    default: break
    }
    return BodyCollector(
      limit: request.bodyLimit, stream: status == 200 ? request.stream : nil, inflating: format)
  }

  /// Nobody reads the body of a redirect, and a server that has asked for a pause gets it.
  private func mayAskAgain(after response: Response) -> Bool {
    !(300..<400).contains(status) && status != 429 && response.headers["Retry-After"] == nil
  }

  private func retry(decodingWith decoder: Attempt.Decoder) -> Attempt.Retry {
    let next = Attempt(decoder: decoder, isRepeat: true)
    return Attempt.Retry(
      next: next, failure: .invalidData("the server keeps changing its compression"))
  }

  private func isDecoded(_ coding: ContentCoding) -> Bool {
    switch (attempt.decoder, coding) {
    case (.caller, _), (_, .identity): false
    // A 304 describes a saved body, which was decoded.
    case (.zlib, .other): status == 304
    case (.zlib, .inflatable), (.libcurl, _): true
    }
  }
}
