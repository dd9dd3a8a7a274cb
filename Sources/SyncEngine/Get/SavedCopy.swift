import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncStore

/// A whole response as `get` keeps it.
struct SavedCopy: Sendable {
  private(set) var policy: CachePolicy
  let body: [UInt8]
  /// Set if the body is in the store.
  let stored: ResponseRecord?
  private let reason: String
  private var fetchNumber: FetchNumber

  init(_ exchange: HTTPClient.Exchange, requestedAt: Date, receivedAt: Date) {
    let response = exchange.response
    policy = CachePolicy(
      status: response.status, headers: response.headers, requestedAt: requestedAt,
      receivedAt: receivedAt)
    body = response.body
    stored = nil
    reason = response.reason
    fetchNumber = exchange.fetchNumber
  }

  init(_ record: ResponseRecord, body: [UInt8]) {
    let head = StoredHead(record)
    policy = CachePolicy(
      status: record.status, headers: head.headers,
      requestedAt: record.validatedAt - head.responseTime, receivedAt: record.validatedAt)
    self.body = body
    stored = record
    reason = head.reason
    fetchNumber = record.fetchNumber
  }

  func confirmed(by notModified: SavedCopy) -> SavedCopy {
    var copy = self
    copy.policy = policy.updated(by: notModified.policy)
    copy.fetchNumber = notModified.fetchNumber
    return copy
  }

  /// The record to save this under.
  func record(maxAge: Duration) -> ResponseRecord {
    let receivedAt = policy.receivedAt
    let headers = policy.storableHeaders
    let head = StoredHead(
      responseTime: receivedAt.since(policy.requestedAt), reason: reason, headers: headers)
    var record = stored ?? ResponseRecord(downloadedAt: receivedAt, expiresAt: receivedAt)
    record.validatedAt = receivedAt
    record.expiresAt = receivedAt + maxAge
    record.status = policy.status
    record.contentType = headers["Content-Type"]
    record.etag = headers["ETag"]
    record.head = head.text
    record.fetchNumber = fetchNumber
    record.describe(body: body)
    return record
  }

  func response(cacheStatus: String, at now: Date) -> Response {
    var response = Response(
      status: policy.status, reason: reason, headers: policy.headers, body: body)
    response.headers["Age"] = String(policy.age(at: now))
    response.addCacheStatus(cacheStatus)
    return response
  }
}

/// `ResponseRecord.head`: a line with the seconds that the response took and its reason phrase, and
/// then the fields.
struct StoredHead {
  let responseTime: Duration
  let reason: String
  let headers: Headers

  var text: String { "\(max(0, responseTime.wholeSeconds)) \(reason)\n\(headers.lines)" }
}

extension StoredHead {
  init(_ record: ResponseRecord) {
    let (firstLine, fields) = (record.head ?? "").cut(at: "\n")
    let (seconds, phrase) = firstLine.cut(at: " ")
    responseTime = .seconds(Int32(seconds) ?? 0)
    reason = phrase ?? ""
    headers = Headers(lines: fields ?? "")
  }
}

extension Response {
  mutating func addCacheStatus(_ parameters: String) {
    headers.append("Cache-Status", "syncworker; " + parameters)
  }
}
