import CSyncCurl
import SyncCore

/// One request in flight: it collects the response and enforces the limits. Only the loop's thread changes it.
final class Transfer: @unchecked Sendable {
  /// The body has a coding that libcurl cannot undo, and can be fetched only as it is.
  struct UnknownCoding: Error {}

  static let privateAddress = Failure(
    .refused, "refused to follow a link to a private address; set allow_private_hosts to permit it")
  private static let headerLimit = 256_000

  let request: Request
  let decodes: Bool
  let promise = Promise<Response>()
  var wasSent = false
  var gzipTrailer: GzipTrailer?

  private var response = Response(status: 0)
  private var head: [UInt8] = []
  private var coding: String?
  private var headerSize = 0
  private var refusal: Failure?
  private var lastHeard: ContinuousClock.Instant?

  init(_ request: Request, decodes: Bool) {
    (self.request, self.decodes) = (request, decodes)
    if request.stream != nil { lastHeard = .now }
  }

  /// How much longer a stream may stay silent.
  var patience: Duration? { lastHeard.map { request.timeout - $0.duration(to: .now) } }

  func admits(_ address: @autoclosure () -> IPAddress?) -> Bool {
    let isAdmitted = request.mayReachPrivateAddress || address()?.isPrivate == false
    refusal = isAdmitted ? nil : Self.privateAddress
    return isAdmitted
  }

  func receive(headerLine raw: UnsafeRawBufferPointer) -> Bool {
    headerSize += raw.count
    guard headerSize <= Self.headerLimit else {
      return refuse("the headers are over the limit of \(ByteCount.brief(Self.headerLimit))")
    }
    guard raw.count <= 2, raw.allSatisfy({ $0.isBlank }) else {
      head.reserveCapacity(512)
      head.append(contentsOf: raw)
      return true
    }
    // Trailers, which may follow the body, have no status line and are ignored.
    if let next = Response(head: head) { response = next }
    head.removeAll(keepingCapacity: true)
    coding = response.headers["Content-Encoding"]?.lowercased()
    guard decodes, coding == "gzip", request.stream == nil else { return true }
    gzipTrailer = gzipTrailer ?? GzipTrailer(isChunked: response.headers["Transfer-Encoding"] != nil)
    return true
  }

  /// The size is counted here because libcurl's own limit looks only at the compressed size.
  func receive(body bytes: UnsafeRawBufferPointer) -> Bool {
    if let stream = request.stream, response.status == 200 {
      lastHeard = .now
      return stream(Array(bytes))
    }
    guard response.body.count + bytes.count <= request.bodyLimit else {
      return refuse("the body is over the limit of \(ByteCount.brief(request.bodyLimit)) (max_body)")
    }
    response.body.append(contentsOf: bytes)
    return true
  }

  func result(_ code: CURLcode, detail: String, wireSize: Int) -> Result<Response, any Error> {
    guard code == CURLE_OK else { return .failure(refusal ?? error(code, detail: detail)) }
    if gzipTrailer?.fits(size: response.body.count, downloaded: wireSize) == false {
      return .failure(Failure.invalidData("the compressed body is cut off"))
    }
    if decodes, coding != nil, isKnownCoding {
      response.headers["Content-Encoding"] = nil
      response.headers["Content-Length"] = response.status == 304 ? nil : String(response.body.count)
    }
    return .success(response)
  }

  private var isKnownCoding: Bool { ["gzip", "x-gzip", "deflate", "br", "zstd"].contains(coding) }

  private func error(_ code: CURLcode, detail: String) -> any Error {
    if code == CURLE_BAD_CONTENT_ENCODING {
      return decodes && !isKnownCoding ? UnknownCoding() : Failure.invalidData(detail)
    }
    let cause = code == CURLE_OPERATION_TIMEDOUT ? "timed out after \(request.timeout.brief) (timeout)" : detail
    return Failure(wasSent ? .unavailable : .unreachable, "connection failed: \(cause)")
  }

  private func refuse(_ reason: String) -> Bool {
    refusal = Failure(.refused, reason)
    return false
  }
}
