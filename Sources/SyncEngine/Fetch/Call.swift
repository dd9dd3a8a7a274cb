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
  var token: AccessToken? {
    didSet { request.headers["Authorization"] = token.map { "Bearer " + $0.text } }
  }

  init(request: Request, fetch: Fetch, session: FetchSession) {
    self.request = request
    self.fetch = fetch
    self.session = session
    rule = session.policy.hosts.rule(for: request.url)
  }

  /// Set if it costs a unit.
  var quota: QuotaLedger? { fetch.costsQuota ? session.policy.quota : nil }

  /// What it pauses if its host has had enough. A server counts the requests of each credential by
  /// themselves. A bare 429 to a request that has none is meant for this machine.
  func host(after response: Response) -> Pause.Subject {
    let origin = request.url.origin
    if fetch.isDownload { return .downloads(origin: origin) }
    let isAnonymous = client == .client(origin: origin, credential: nil)
    let isCounted = RateLimit(spentAccordingTo: response, at: session.clock.now) != nil
    let isBare = response.status == HTTPStatus.tooManyRequests && !isCounted
    return isAnonymous && isBare ? .host(origin: origin) : client
  }

  /// Those whose pauses hold back each request like it, whatever its path.
  var hostSubjects: [Pause.Subject] { [.host(origin: request.url.origin), client] }

  /// What a pause on the URL of its fetch goes by, wherever that redirects to. Streams, images and
  /// links have pauses of their own, which leave a list with the same URL alone.
  var url: Pause.Subject {
    if request.stream != nil { return .url(cacheKey: fetch.url.cacheKey, variant: "stream") }
    guard fetch.isDownload else { return url(usedAs: "") }
    return url(usedAs: session.policy.isForLinks ? " link" : " image")
  }

  /// Those whose pauses hold it back.
  var subjects: [Pause.Subject] {
    guard fetch.isDownload else { return hostSubjects + [url] }
    return hostSubjects + [url(usedAs: ""), .downloads(origin: request.url.origin), url]
  }

  private var client: Pause.Subject {
    guard fetch.isConfiguredOrigin(request.url) else {
      return .client(origin: request.url.origin, credential: nil)
    }
    let keys = fetch.headers.fields.filter { session.policy.secrets.contains($0.value) }
    return .client(
      asking: fetch.configuredURL, headers: Headers(session.policy.headers.fields + keys),
      login: session.policy.login, secrets: fetch.body?.secrets ?? [], digester: session.digester)
  }

  private func url(usedAs use: String) -> Pause.Subject {
    .url(cacheKey: fetch.url.cacheKey, variant: session.variant(of: fetch.url) + use)
  }
}
