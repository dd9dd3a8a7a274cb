import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP
import SyncStore

/// Which saved response fits a request of `get`'s, and which may be saved.
@Loop struct SavedCopies {
  let session: FetchSession
  let limits: Limits
  let layout: CacheLayout?
  let log: Log

  /// The latest response that was given to the same credentials and fits the varying fields.
  func find(for request: Request) async throws -> SavedCopy? {
    guard !request.hasOwnConditions else { return nil }
    let now = session.clock.now
    let digester = session.digester
    return try await session.read { tables in
      let allVariants = request.identity(varyingBy: nil, digester)
      for variant in try tables.responses.variants(of: allVariants, at: now) {
        let headers = StoredHead(variant.record).headers
        guard variant.isSaved(as: request.identity(varyingBy: headers, digester)),
          let body = try tables.responses.body(of: variant.record)
        else { continue }
        return SavedCopy(variant.record, body: body)
      }
      return nil
    }
  }

  func markUsed(_ copy: SavedCopy) async throws {
    guard let record = copy.stored else { return }
    let now = session.clock.now
    try await session.write { try $0.responses.markUsed(record, at: now) }
  }

  /// Saves a copy if it may be, and drops the one that it supersedes. Returns whether it was saved.
  @discardableResult
  func put(_ copy: SavedCopy, for request: Request, replacing old: SavedCopy?) async throws -> Bool
  {
    let record = copy.record(maxAge: limits.maxAge)
    let mayBeSaved = mayBeSaved(copy, as: record, for: request)
    let variesAsBefore = copy.policy.headers["Vary"] == old?.policy.headers["Vary"]
    if mayBeSaved, copy.stored != nil, variesAsBefore {
      try await session.add(.confirmation(record))
    } else {
      let isServerError = HTTPStatus.isServerError(copy.policy.status)
      if !isServerError, let superseded = old?.stored {
        try await session.add(.removal(superseded))
      }
      if mayBeSaved {
        let identity = request.identity(varyingBy: copy.policy.storableHeaders, session.digester)
        try await session.add(.download(record, body: copy.body, as: identity))
      }
    }
    try await session.commit { [limits] tables in
      if try tables.settings.limits == nil { try tables.settings.setLimits(limits) }
    }
    return mayBeSaved && session.hasStore
  }

  private func mayBeSaved(
    _ copy: SavedCopy, as record: ResponseRecord, for request: Request
  ) -> Bool {
    guard copy.policy.isStorable(for: request.headers) else { return false }
    guard let objection = objection(to: copy, as: record, for: request) else { return true }
    log.debug("\(request.url.redacted) is not saved, since \(objection)")
    return false
  }

  /// What saving a response would give away.
  private func objection(
    to copy: SavedCopy, as record: ResponseRecord, for request: Request
  ) -> String? {
    let headers = copy.policy.storableHeaders
    let identifying = request.identifyingFields
    let secrets =
      request.url.credentials + identifying.filter { Secrets.isSecret(name: $0.name) }.map(\.value)
    let isDeclaredPersonal = !identifying.isEmpty && CacheControl(headers).has("private")
    if !secrets.isEmpty || isDeclaredPersonal, layout?.isPrivate != true {
      return "it is personal, and other users can read the cache"
    }
    if Self.redirectsToSecret(headers, from: request.url) { return "it redirects to a secret" }
    let head = Array((record.head ?? "").utf8)
    if Secrets.occur(secrets, in: head) || Secrets.occur(secrets, in: copy.body) {
      return "it repeats a secret"
    }
    return nil
  }

  /// A redirect to a signed URL, or to an app after a login, holds a credential although the
  /// request had none.
  private static func redirectsToSecret(_ headers: Headers, from url: WebURL) -> Bool {
    guard let field = headers["Location"] else { return false }
    let location = String(utf8: field.wireBytes)
    guard let target = url.withoutSecrets.resolving(location) else { return true }
    let fragment = location.cut(at: "#").tail?.parts("&").map { $0.cut(at: "=") } ?? []
    let hasSecretFragment = fragment.contains { $0.tail != nil && Secrets.isSecret(name: $0.head) }
    return !target.credentials.isEmpty || hasSecretFragment
  }
}

extension Request {
  /// A caller's own conditions and ranges are between it and the origin.
  fileprivate var hasOwnConditions: Bool {
    headers.fields.contains { field in
      field.name.lowercased().hasPrefix("if-") || field.name.equalsIgnoringCase("Range")
    }
  }

  fileprivate var identifyingFields: [Headers.Field] {
    headers.fields.filter { Secrets.mayIdentify(header: $0.name) }
  }

  /// Without a response's headers, the variant is the start that all of its variants share.
  fileprivate func identity(varyingBy response: Headers?, _ digester: Digester) -> ResponseIdentity
  {
    let fields = identifyingFields.map { "\($0.name.lowercased()):\($0.value)" }.sorted()
    let account = digester.digest((url.secrets + fields).joined(separator: "\n"))
    let selection = response.map { digester.digest(Vary(response: $0).selection(of: headers)) }
    return ResponseIdentity(
      role: .ordinary, source: nil, cacheKey: url.cacheKey,
      variant: "\(account):\(selection ?? "")", url: url.redacted)
  }
}
