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

  /// What it pauses if its host has had enough.
  var host: Pause.Subject {
    let origin = request.url.origin
    return fetch.isFollowUp ? .followUps(origin: origin) : .host(origin: origin)
  }

  var url: Pause.Subject { session.subject(of: fetch, isStream: request.stream != nil) }

  /// Those whose pauses hold it back.
  var subjects: [Pause.Subject] {
    guard fetch.isFollowUp else { return [host, url] }
    return [.host(origin: request.url.origin), session.subject(ofListAt: fetch.url), host, url]
  }
}
