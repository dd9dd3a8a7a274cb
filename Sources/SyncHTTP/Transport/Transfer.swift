import CSyncCurl
import SyncCore

/// One request in flight: it collects the response and enforces the limits. It belongs to the loop's thread until its
/// promise is resolved. That thread is the busiest, so it leaves the parsing to whoever waits.
final class Transfer: @unchecked Sendable {
  /// The body has a coding that libcurl cannot undo, and can be fetched only as it is.
  struct UnknownCoding: Error {}

  static let privateAddress = Failure(
    .refused, "refused to follow a link to a private address; set allow_private_hosts to permit it")
  private static let headerLimit = 100_000

  let request: Request
  let decodes: Bool
  let promise = Promise<Void>()
  var wasSent = false
  var gzipTrailer: GzipTrailer?
  /// Set if the request never left, because a `Brake` has answered it.
  var standIn: Response?
  private(set) var status = 0

  private var head: [UInt8] = []
  private var isHeadComplete = false
  private var headerSize = 0
  private var body: [UInt8] = []
  /// The `Content-Encoding` in lower case.
  private var coding: String?
  private var refusal: Failure?
  private var lastHeard: ContinuousClock.Instant?

  init(_ request: Request, decodes: Bool) {
    (self.request, self.decodes) = (request, decodes)
    head.reserveCapacity(512)
    if request.stream != nil { lastHeard = .now }
  }

  /// How much longer a stream may stay silent.
  var patience: Duration? { lastHeard.map { request.timeout - $0.duration(to: .now) } }

  var response: Response {
    if let standIn { return standIn }
    var response = Response(status: status, head: head)
    response.body = body
    if decodes, coding != nil, isKnownCoding {
      response.headers["Content-Encoding"] = nil
      response.headers["Content-Length"] = status == 304 ? nil : String(body.count)
    }
    return response
  }

  func admits(_ address: @autoclosure () -> IPAddress?) -> Bool {
    let isAdmitted = request.mayReachPrivateAddress || address()?.isPrivate == false
    refusal = isAdmitted ? nil : Self.privateAddress
    return isAdmitted
  }

  /// `status` is libcurl's reading of the status line.
  func receive(headerLine line: UnsafeRawBufferPointer, status: @autoclosure () -> Int) -> Bool {
    headerSize += line.count
    guard headerSize <= Self.headerLimit else {
      return refuse("the headers are over the limit of \(ByteCount.brief(Self.headerLimit))")
    }
    // What follows a complete head is a trailer.
    guard !isHeadComplete else { return true }
    guard line.first == 13 || line.first == 10 else {
      head.append(contentsOf: line)
      if line.count > 17, line[16] == ":", String(utf8: line[..<16]).equalsIgnoringCase("content-encoding") {
        coding = String(utf8: line[17...]).trimmed.lowercased()
      }
      return true
    }
    self.status = status()
    isHeadComplete = self.status >= 200
    if !isHeadComplete { (head, coding) = ([], nil) }
    if decodes, coding == "gzip" || coding == "x-gzip", request.stream == nil {
      gzipTrailer = GzipTrailer(isChunked: Response(status: 0, head: head).headers["Transfer-Encoding"] != nil)
    }
    return true
  }

  /// The size is counted here because libcurl's own limit looks only at the compressed size.
  func receive(body bytes: UnsafeRawBufferPointer) -> Bool {
    if let stream = request.stream, status == 200 {
      lastHeard = .now
      return stream(Array(bytes))
    }
    guard body.count + bytes.count <= request.bodyLimit else {
      return refuse("the body is over the limit of \(ByteCount.brief(request.bodyLimit)) (max_body)")
    }
    body.append(contentsOf: bytes)
    return true
  }

  /// Why the transfer has failed, if it has.
  func error(_ code: CURLcode, detail: String, wireSize: @autoclosure () -> Int) -> (any Error)? {
    switch code {
    case CURLE_OK where !isHeadComplete:
      Failure(.unavailable, "connection failed: the response is cut off in its headers")
    case CURLE_OK:
      gzipTrailer?.fits(size: body.count, downloaded: wireSize()) == false
        ? Failure.invalidData("the compressed body is cut off") : nil
    case _ where refusal != nil: refusal
    case CURLE_BAD_CONTENT_ENCODING where decodes && !isKnownCoding: UnknownCoding()
    case CURLE_BAD_CONTENT_ENCODING, CURLE_WRITE_ERROR: Failure.invalidData("the body's compression is broken")
    case CURLE_OUT_OF_MEMORY where wasSent:
      Failure(.refused, "a header is over the limit of \(ByteCount.brief(Self.headerLimit))")
    case CURLE_OPERATION_TIMEDOUT:
      Failure(
        wasSent ? .unavailable : .unreachable, "connection failed: timed out after \(request.timeout.brief) (timeout)")
    default: Failure(wasSent ? .unavailable : .unreachable, "connection failed: \(detail)")
    }
  }

  private var isKnownCoding: Bool { ["gzip", "x-gzip", "deflate", "br", "zstd"].contains(coding) }

  private func refuse(_ reason: String) -> Bool {
    refusal = Failure(.refused, reason)
    return false
  }
}
