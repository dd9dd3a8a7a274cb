import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTTP
import SyncSQLite

/// The saved responses of `syncworker get`. If the store fails, this warns once and goes on without it.
final class ResponseShelf: Sendable {
  struct Item: Sendable {
    var policy: CachePolicy
    let reason: String
    let body: [UInt8]
    /// Set if the body is in the store.
    var record: ResponseRecord?
  }

  let limits: Limits
  private let store: Locked<Store?>
  private let log: Log

  init(store: Store?, fallback: Limits, log: Log) {
    self.store = Locked(store)
    self.log = log
    limits = (try? store?.read { try $0.limits() }) ?? fallback
  }

  /// The latest response that was given to the same credentials and fits the request's varying fields.
  func find(_ request: Request, at now: Date) -> Item? {
    let sql = """
      SELECT \(Connection.responseColumns), head, name FROM response WHERE name >= ?1 AND name < ?1 || '~' AND expires_at > ?2
      ORDER BY validated_at DESC, key DESC
      """
    return using { store in
      try store.read { db in
        let prefix = try identity(of: request, response: nil, in: db).name
        for (record, head, name) in try db.rows(
          sql, prefix, now, read: { (ResponseRecord($0), $0.text(14) ?? "", $0.text(15)) })
        {
          // The head is the time of the request, the reason phrase, and then the fields.
          let (first, fields) = head.cut(at: "\n")
          let (time, reason) = first.cut(at: " ")
          let policy = CachePolicy(
            status: record.status, headers: Headers(lines: fields ?? ""),
            requestedAt: record.validatedAt - .seconds(Int32(time) ?? 0),
            receivedAt: record.validatedAt)
          guard try name == identity(of: request, response: policy.headers, in: db).name,
            let body = try db.body(of: record)
          else { continue }
          return Item(policy: policy, reason: reason ?? "", body: body, record: record)
        }
        return nil
      }
    }
  }

  /// Saves the item if it may be, and otherwise drops the one that it supersedes. Returns whether it was saved.
  @discardableResult
  func put(_ item: Item, for request: Request, replacing old: Item?) -> Bool {
    let (policy, headers, credentials) = (
      item.policy, item.policy.storableHeaders, Self.credentials(in: request)
    )
    let head =
      "\(max(0, policy.receivedAt.since(policy.requestedAt).wholeSeconds)) \(item.reason)\n\(headers.lines)"
    var record = item.record ?? ResponseRecord(at: policy.receivedAt, maxAge: limits.maxAge)
    (record.validatedAt, record.expiresAt) = (policy.receivedAt, policy.receivedAt + limits.maxAge)
    (record.status, record.contentType, record.etag) = (
      policy.status, headers["Content-Type"], headers["ETag"]
    )
    (record.size, record.checksum) = (item.body.count, Checksum(item.body).value)
    let isSaved = using { store in
      let secrets =
        request.url.secrets + credentials.filter { Secrets.isSecret(name: $0.name) }.map(\.value)
      let isPersonal =
        !secrets.isEmpty || (!credentials.isEmpty && CacheControl(headers).has("private"))
      let mayBeSaved =
        policy.isStorable(for: request.headers) && (!isPersonal || store.layout.isPrivate)
        && !Self.leadsToSecret(headers, from: request.url)
        && !Secrets.occur(secrets, in: Array(head.utf8)) && !Secrets.occur(secrets, in: item.body)
      try store.write { db in
        if try db.limits() == nil { try db.save(limits) }
        let isConfirmation = item.record != nil && mayBeSaved && !variesAnew(item, from: old)
        if isConfirmation { return try db.confirm(record, head: head) }
        if policy.status < 500 {
          try db.run("DELETE FROM response WHERE key = ? AND source IS NULL", old?.record?.key)
        }
        guard mayBeSaved else { return }
        try db.save(
          record, body: item.body, head: head,
          as: try identity(of: request, response: headers, in: db))
        try db.schedulePruning()
      }
      try store.prune()
      return mayBeSaved
    }
    return isSaved ?? false
  }

  func touch(_ item: Item, at now: Date) {
    using {
      try $0.write {
        try $0.run(
          "UPDATE response SET used_at = ?1 WHERE key = ?2 AND used_at != ?1", now, item.record?.key
        )
      }
    }
  }

  /// Only what a server has asked for holds `get` back.
  func pause(for url: WebURL, at now: Date) -> Pause? {
    let pause = using {
      try $0.read {
        try $0.pause(
          host: url.origin, url: try scope(of: url, in: $0), at: now, ignoringBackoff: true)
      }
    }
    return pause?.kind == .asked ? pause : nil
  }

  /// Counts a request, and saves any pause that its response asks for.
  func count(_ response: Response?, to url: WebURL, wasSent: Bool, at now: Date) {
    guard wasSent else { return }
    var activity = Status.Activity()
    switch response?.status ?? 500 {
    case 304: activity.notModified = 1
    case ..<400: activity.downloaded = 1
    default: activity.failed = 1
    }
    using { store in
      try store.write { db in
        try db.add(activity, at: now)
        guard let response,
          let pause = Pause(
            after: response, host: url.origin, url: try scope(of: url, in: db),
            stopsWhenGone: false, at: now),
          pause.kind == .asked
        else { return }
        try db.save(pause, source: nil, at: now)
      }
    }
  }

  private func variesAnew(_ item: Item, from old: Item?) -> Bool {
    item.policy.headers["Vary"] != old?.policy.headers["Vary"]
  }

  /// A redirect to a signed URL, or to an app after a login, holds a credential although the request had none.
  private static func leadsToSecret(_ headers: Headers, from url: WebURL) -> Bool {
    guard let location = headers["Location"].map({ String(utf8: $0.wireBytes) }) else {
      return false
    }
    guard let target = url.withoutSecrets.resolving(location) else { return true }
    let fragment = location.cut(at: "#").tail?.parts("&").map { $0.cut(at: "=") } ?? []
    return !target.secrets.isEmpty
      || fragment.contains { $0.tail != nil && Secrets.isSecret(name: $0.head) }
  }

  private static func credentials(in request: Request) -> [Headers.Field] {
    request.headers.fields.filter { Secrets.mayIdentify(header: $0.name) }
  }

  /// Without `response`, the name is the prefix that all variants share.
  private func identity(of request: Request, response: Headers?, in db: Connection) throws
    -> ResponseIdentity
  {
    let fields = Self.credentials(in: request).map { "\($0.name.lowercased()):\($0.value)" }
      .sorted()
    let account = try db.digest((request.url.secrets + fields).joined(separator: "\n"))
    let selection =
      try response.map { try db.digest(Vary(response: $0).selection(of: request.headers)) } ?? ""
    return ResponseIdentity(
      owner: "", cacheKey: request.url.cacheKey, variant: "\(account):\(selection)",
      url: request.url.redacted)
  }

  private func scope(of url: WebURL, in db: Connection) throws -> String {
    Pause.URLScope(
      cacheKey: url.cacheKey, variant: try db.digest(url.secrets.joined(separator: "\n"))
    ).text
  }

  @discardableResult
  private func using<Value>(_ body: (Store) throws -> Value?) -> Value? {
    do { return try store.current.flatMap(body) } catch {
      store.withLock { $0 = nil }
      log.warning("\(error); going on without the cache")
      return nil
    }
  }
}
