import Glibc
import SyncCLI
import SyncCore
import SyncEngine
import SyncHTTP

/// `syncworker get`.
@Sendable func get(_ invocation: Invocation) throws -> ExitCode {
  guard let url = WebURL(invocation.argument(0)) else {
    throw Failure(.usage, "expected a URL that starts with https:// or http://")
  }
  guard !invocation.has(.refresh) || !invocation.has(.offline) else {
    throw Failure(.usage, "give --refresh or --offline, not both")
  }
  let mode: ReadThroughCache.Mode =
    invocation.has(.offline) ? .offline : invocation.has(.refresh) ? .refresh : .normal
  let headers = Headers(
    try invocation.values(.header).map { line in
      guard case (let name, let value?) = line.cut(at: ":") else {
        throw Failure(.usage, "-H takes 'Name: value'")
      }
      return try Headers.Field(validating: name, value)
    })

  let setup = try Setup(invocation, readsSources: false)
  var store: Store?
  do { store = try setup.openStore() } catch  where mode != .offline {
    setup.log.warning("\(error); going on without the cache")
  }
  defer { store?.close() }
  let cache = ReadThroughCache(
    store: store, limits: setup.config.limits, transport: setup.transport(), clock: .system,
    log: setup.log)
  let delivery = try setup.executor.wait {
    do {
      return try await cache.get(
        url, headers: headers, mode: mode, followsRedirects: !invocation.has(.noFollow))
    } catch let failure as Failure where failure.kind != .missing {
      throw failure.prefixed(url.redacted)
    }
  }

  let response = delivery.response
  if invocation.has(.include) {
    let lines =
      ["HTTP/1.1 \(response.status) \(response.reason)"]
      + response.headers.fields.map { "\($0.name): \($0.value)" }
    try Terminal.write((lines + ["", ""]).joined(separator: "\r\n").wireBytes)
  }
  // A pipe gets the bytes as they are, and a terminal only what is safe to show.
  try Terminal.write(
    Terminal.isInteractive ? Array(String(utf8: response.body).printable.utf8) : response.body)
  if let revalidation = delivery.revalidation {
    // Whoever reads the output need not wait for this.
    if let null = File("/dev/null", O_WRONLY) {
      withExtendedLifetime(null) { _ = dup2(null.descriptor, STDOUT_FILENO) }
    }
    try setup.executor.wait(for: revalidation)
  }
  guard response.status >= 400 else { return .done }
  setup.log.error(
    "\(url.redacted): \(Secrets.scrub(response.failure.description, of: url.secrets + headers.fields.map(\.value)))"
  )
  return .failed
}
