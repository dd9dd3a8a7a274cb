import SyncCore
import SyncHTTP
import SyncSources
import SyncStore

/// Under which names a source's responses are saved, and what must not be saved with them.
@Loop struct ResponseNaming {
  private let source: ConfiguredSource
  private let session: FetchSession
  /// A digest of the source's headers.
  private let account: String

  init(_ source: ConfiguredSource, session: FetchSession) {
    self.source = source
    self.session = session
    account = session.digester.digest(source.account)
  }

  /// `listedURL` is the URL exactly as an entry has it, for a body that readers look up.
  func identify(
    _ fetch: Fetch, role: ResponseIdentity.Role, listedAs listedURL: String? = nil
  ) -> ResponseIdentity {
    let cacheKey = fetch.url.cacheKey
    var variant = session.variant(of: fetch.url)
    // Two entries may spell one URL differently, and each must find its body.
    if let listedURL, listedURL != cacheKey { variant += Checksum(listedURL).hex }
    if let body = fetch.body { variant += session.digester.digest(body.json.text) }
    let getsSourceHeaders = fetch.foundAt.map { $0.origin == fetch.url.origin } ?? true
    if getsSourceHeaders { variant += account }
    return ResponseIdentity(
      role: role, source: source.name, cacheKey: cacheKey, variant: variant,
      url: listedURL ?? fetch.url.redacted)
  }

  /// The secrets are in an order that does not depend on how the config is written.
  func mask(for fetch: Fetch) -> SecretMask {
    func secrets(in headers: Headers) -> [String] {
      headers.fields.filter { !Secrets.isHarmless(header: $0.name) }.map(\.value).sorted()
    }
    let inHeaders = secrets(in: source.headers) + secrets(in: fetch.headers)
    let inBody = fetch.body?.secrets ?? []
    return SecretMask(fetch.url.credentials.sorted() + inHeaders + inBody + fetch.url.randomParts)
  }
}
