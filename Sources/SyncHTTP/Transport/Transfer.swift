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
    let line = Self.trimmed(raw.bindMemory(to: UInt8.self)[...])
    if line.starts(with: "HTTP/".utf8) {
      let afterVersion = line.drop { $0 != " " }.dropFirst()
      response.status = afterVersion.prefix(3).reduce(0) { $0 * 10 + Int($1 & 15) }
      response.reason = String(wire: Self.trimmed(afterVersion.dropFirst(3)).map { max($0, 32) })
      response.headers = Headers()
      response.headers.bytes.reserveCapacity(400)
    } else if line.isEmpty {
      coding = response.headers["Content-Encoding"]?.lowercased()
      guard decodes, coding == "gzip", request.stream == nil else { return true }
      gzipTrailer = gzipTrailer ?? GzipTrailer(isChunked: response.headers["Transfer-Encoding"] != nil)
    } else if raw.first?.isBlank == true, response.headers.bytes.popLast() != nil {
      // A folded line continues the field before it.
      append(line, after: " ")
    } else if let colon = line.firstIndex(of: UInt8(ascii: ":")) {
      response.headers.bytes.append(contentsOf: Self.trimmed(line[..<colon]))
      append(Self.trimmed(line[(colon + 1)...]), after: ":")
    }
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

  /// Control characters become blanks, as RFC 9110 section 5.5 asks, so that no value can split a later request.
  private func append(_ value: UnsafeBufferPointer<UInt8>, after separator: Unicode.Scalar) {
    response.headers.bytes.append(UInt8(ascii: separator))
    if value.contains(where: { $0 < 32 }) {
      response.headers.bytes += value.map { max($0, 32) }
    } else {
      response.headers.bytes += value
    }
    response.headers.bytes.append(10)
  }

  private static func trimmed(_ bytes: Slice<UnsafeBufferPointer<UInt8>>) -> UnsafeBufferPointer<UInt8> {
    var rest = bytes.drop { $0.isBlank }
    while rest.last?.isBlank == true { rest.removeLast() }
    return UnsafeBufferPointer(rebasing: rest)
  }
}
