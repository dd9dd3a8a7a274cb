import SyncHTTP

/// On whose behalf requests are made, and on what terms.
struct FetchPolicy: Sendable {
  static let defaultTimeout = Duration.seconds(30)
  static let connectionsForLinks = 2

  /// Nil for `get`.
  var sourceName: String?
  /// These all count as secrets, whatever their names, and go only to the configured origin.
  var headers = Headers()
  /// Its token goes where the headers go.
  var login: Login?
  /// To be scrubbed from messages.
  var secrets: [String] = []
  var agentComment: String?
  var timeout = defaultTimeout
  var bodyLimit: Int
  /// A longer body is then cut at that limit, and not refused.
  var takesStartOfBody = false
  /// The most requests to one host at a time.
  var connections = 1
  /// For the pages that entries link to, and their pictures.
  private(set) var isForLinks = false
  var hosts = HostRules()
  var followsRedirects = true
  var allowsPrivateHosts = false
  /// The origin is asked even for what it has declared fresh.
  var ignoresFreshness = false
  /// Our own backoff from before the job began does not hold it back.
  var ignoresBackoff = false
  var quota: QuotaLedger?
  var spool: Spool?

  func logLine(_ text: String) -> String {
    let scrubbed = Secrets.scrub(text, of: secrets)
    return sourceName.map { "\($0): \(scrubbed)" } ?? scrubbed
  }
}

extension FetchPolicy {
  init(_ source: ConfiguredSource, trigger: Job.Trigger, bodyLimit: Int) {
    self.init(bodyLimit: bodyLimit)
    sourceName = source.name
    headers = source.headers
    login = source.login
    secrets = source.secrets
    agentComment = source.traits.agentComment
    timeout = source.timeout
    connections = source.connections
    hosts = source.hosts
    allowsPrivateHosts = source.allowsPrivateHosts
    ignoresFreshness = trigger != .schedule
    ignoresBackoff = trigger == .hand
    quota = QuotaLedger(source)
  }

  /// The same for URLs that the user did not give, which get nothing that is the source's own.
  var forLinks: FetchPolicy {
    var policy = self
    policy.isForLinks = true
    policy.headers = Headers()
    policy.login = nil
    policy.agentComment = nil
    policy.connections = Self.connectionsForLinks
    return policy
  }
}
