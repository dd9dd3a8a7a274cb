import SyncCore

/// An answer. Unless told otherwise, a browser may not run it, embed it elsewhere, reuse it without
/// asking, or pass its address on.
struct Reply {
  enum Status: Int32 {
    case ok = 200
    case accepted = 202
    case seeOther = 303
    case notModified = 304
    case badRequest = 400
    case unauthorized = 401
    case forbidden = 403
    case notFound = 404
    case methodNotAllowed = 405
    case unavailable = 503
  }

  private static let cautiousHeaders = [
    "Cache-Control": "private, no-cache",
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
  ]

  var status: Status
  var headers = Self.cautiousHeaders
  var body: [UInt8]
  /// Whether `body` is only the start, and all broadcasts follow it.
  var isStream = false

  init(_ status: Status = .ok, type: String, body: [UInt8]) {
    self.status = status
    self.body = body
    headers["Content-Type"] = type
  }

  /// The same bytes as a command prints.
  init(_ status: Status = .ok, json: JSON) {
    self.init(status, jsonBytes: json.bytes)
  }

  init(_ status: Status = .ok, jsonBytes: consuming [UInt8]) {
    jsonBytes += "\n".utf8
    self.init(status, type: "application/json", body: jsonBytes)
  }

  init(redirectTo address: String) {
    self.init(.seeOther, type: "text/plain", body: [])
    headers["Location"] = address
  }

  /// With an ETag, which is made of its body.
  var tagged: Reply {
    var reply = self
    reply.headers["ETag"] = "\"\(Checksum(body).hex)\""
    return reply
  }

  /// A 304, if the client has this already.
  func conditional(on request: Request) -> Reply {
    guard status == .ok, let tag = headers["ETag"], request.holds(tag) else { return self }
    var reply = self
    reply.status = .notModified
    reply.headers["Content-Type"] = nil
    reply.body = []
    return reply
  }
}
