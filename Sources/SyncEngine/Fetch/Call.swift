import SyncHTTP
import SyncSources
import SyncStore

/// One request of a fetch, which may take several.
@Loop struct Call {
  var request: Request
  let fetch: Fetch
  let session: FetchSession
  /// Set if the requests to its host are spaced.
  let rule: HostRules.Rule?

  init(request: Request, fetch: Fetch, session: FetchSession) {
    self.request = request
    self.fetch = fetch
    self.session = session
    rule = session.policy.hosts.rule(for: request.url)
  }

  /// Set if it costs a unit.
  var quota: QuotaLedger? { fetch.costsQuota ? session.policy.quota : nil }

  /// What it pauses if its host has had enough.
  var host: Pause.Subject {
    let origin = request.url.origin
    return fetch.isDownload ? .downloads(origin: origin) : .host(origin: origin)
  }

  /// What a pause on the URL of its fetch goes by, wherever that redirects to. Streams, images and
  /// links have pauses of their own, which leave a list with the same URL alone.
  var url: Pause.Subject {
    if request.stream != nil { return .url(cacheKey: fetch.url.cacheKey, variant: "stream") }
    guard fetch.isDownload else { return url(usedAs: "") }
    return url(usedAs: session.policy.isForLinks ? " link" : " image")
  }

  /// Those whose pauses hold it back.
  var subjects: [Pause.Subject] {
    guard fetch.isDownload else { return [host, url] }
    return [.host(origin: request.url.origin), url(usedAs: ""), host, url]
  }

  private func url(usedAs use: String) -> Pause.Subject {
    .url(cacheKey: fetch.url.cacheKey, variant: session.variant(of: fetch.url) + use)
  }
}
