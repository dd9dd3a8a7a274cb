import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// How a source uses its saved responses. Unlike `get`, it has a schedule of its own, so it trusts
/// a server only so far, and saves one response for a whole chain of redirects.
struct SourceCacheRules {
  let schedule: Schedule

  /// Whether the origin has declared a response fresh until after the next refresh could run.
  func isFresh(_ saved: ResponseRecord, for url: WebURL, at now: Date) -> Bool {
    saved.freshUntil > now + schedule.slack && applies(saved, to: url, at: now)
  }

  /// Whether a response's validators are to be sent to a URL.
  func applies(_ saved: ResponseRecord, to url: WebURL, at now: Date) -> Bool {
    !isOverdue(saved, at: now) && saved.finalURLChecksum == Self.checksum(of: url)
  }

  func conditions(from saved: ResponseRecord) -> Headers {
    CachePolicy.conditions(
      etag: saved.distrustsETag ? nil : saved.etag, lastModified: saved.lastModified)
  }

  func record(
    ofDownload exchange: HTTPClient.Exchange, for fetch: Fetch, at now: Date
  ) -> ResponseRecord {
    let response = exchange.response
    var record = ResponseRecord(downloadedAt: now, expiresAt: now + schedule.maxAge)
    record.status = response.status
    record.contentType = response.headers["Content-Type"]
    record.finalURLChecksum = Self.checksum(of: exchange.url)
    record.describe(body: response.body)
    record.nextPage = fetch.pagingHeader?.value(in: response.headers)
    take(exchange, for: fetch, into: &record)
    return record
  }

  /// A saved response as a 304 has left it.
  func record(
    _ saved: ResponseRecord, confirmedBy exchange: HTTPClient.Exchange, for fetch: Fetch,
    at now: Date
  ) -> ResponseRecord {
    var record = renewed(saved, at: now)
    let headers = exchange.response.headers
    if let paging = fetch.pagingHeader, headers[paging.name] != nil {
      record.nextPage = paging.value(in: headers)
    }
    take(exchange, for: fetch, into: &record)
    return record
  }

  func renewed(_ saved: ResponseRecord, at now: Date) -> ResponseRecord {
    var record = saved
    record.validatedAt = now
    record.expiresAt = now + schedule.maxAge
    return record
  }

  /// Apache adds `-gzip` to a tag and then fails to match it. If a 200 repeats the validators and
  /// the body, the date must do.
  func hasIgnoredETag(_ record: ResponseRecord, after saved: ResponseRecord, at now: Date) -> Bool {
    let hasBothValidators = record.etag != nil && record.lastModified != nil
    let hasSameValidators = record.etag == saved.etag && record.lastModified == saved.lastModified
    let wasAskedConditionally = !isOverdue(saved, at: now)
    return hasBothValidators && hasSameValidators && wasAskedConditionally
      && record.checksum == saved.checksum
  }

  /// Some servers answer 304 for ever, so a download is due after `max_age` in any case.
  private func isOverdue(_ saved: ResponseRecord, at now: Date) -> Bool {
    now >= saved.downloadedAt + schedule.maxAge
  }

  /// Takes the validators and the freshness. What a 304 leaves out stays as it was.
  private func take(
    _ exchange: HTTPClient.Exchange, for fetch: Fetch, into record: inout ResponseRecord
  ) {
    let headers = exchange.response.headers
    let now = record.validatedAt
    let policy = CachePolicy(
      status: record.status, headers: headers, requestedAt: now, receivedAt: now)
    record.fetchNumber = exchange.fetchNumber
    record.etag = headers["ETag"] ?? record.etag
    record.lastModified = headers["Last-Modified"] ?? record.lastModified
    record.declaredLifetime =
      fetch.lifetime?.wholeSeconds ?? policy.explicitLifetime ?? record.declaredLifetime
    record.freshUntil = now
    guard record.declaredLifetime > 0 else { return }
    let secondsLeft = max(0, record.declaredLifetime - policy.age(at: now))
    record.freshUntil = now + schedule.trusted(freshness: .seconds(secondsLeft))
  }

  private static func checksum(of url: WebURL) -> Int { Checksum(url.cacheKey).value }
}

extension ResponseRecord {
  /// From the `Fetch.pagingHeader` of a source's response. Empty if it has none, and nil if nobody has looked.
  var nextPage: String? {
    get { head }
    set { head = newValue }
  }

  mutating func describe(body: [UInt8]) {
    size = body.count
    checksum = Checksum(body).value
  }

  /// Whether a decoder would be given the same for both.
  func hasSameContent(as other: ResponseRecord) -> Bool {
    checksum == other.checksum && contentType == other.contentType
      && finalURLChecksum == other.finalURLChecksum
      && nextPage?.nonEmpty == other.nextPage?.nonEmpty
  }

  /// Whether a confirmation has changed nothing but the times.
  func isMereRenewal(of saved: ResponseRecord) -> Bool {
    let hasSameValidators = etag == saved.etag && lastModified == saved.lastModified
    let declaresNoLifetime = declaredLifetime == 0 && saved.declaredLifetime == 0
    return hasSameValidators && declaresNoLifetime && nextPage == saved.nextPage
  }
}
