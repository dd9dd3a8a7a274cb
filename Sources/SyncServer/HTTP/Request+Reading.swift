import CSyncEvent
import Glibc
import SyncCore

extension Request {
  /// Copies from an `evhttp_request`.
  init(_ handle: OpaquePointer) {
    self.init()
    switch evhttp_request_get_command(handle) {
    case EVHTTP_REQ_GET: method = .get
    case EVHTTP_REQ_HEAD: method = .head
    case EVHTTP_REQ_POST: method = .post
    default: method = .other
    }

    if let uri = evhttp_request_get_evhttp_uri(handle) {
      path = evhttp_uri_get_path(uri).map { Self.decode($0, plusIsSpace: false) } ?? ""
      parameters = Self.parameters(in: evhttp_uri_get_query(uri).map { String(cString: $0) } ?? "")
    }

    let fields = evhttp_request_get_input_headers(handle)
    for header in Header.allCases {
      guard let value = evhttp_find_header(fields, header.rawValue) else { continue }
      headers[header] = String(cString: value)
    }
  }

  /// evhttp 2.1 reads no body of a HEAD or a TRACE, whatever their headers announce.
  static func hasUnreadBody(_ handle: OpaquePointer) -> Bool {
    guard [EVHTTP_REQ_HEAD, EVHTTP_REQ_TRACE].contains(evhttp_request_get_command(handle)),
      let first = evhttp_request_get_input_headers(handle)?.pointee.tqh_first
    else { return false }
    return sequence(first: first, next: \.pointee.next.tqe_next).contains { field in
      let name = String(cString: field.pointee.key).trimmed.asciiLowercased
      let isZero = String(cString: field.pointee.value).trimmed == "0"
      return name == "transfer-encoding" || (name == "content-length" && !isZero)
    }
  }

  /// `evhttp_parse_query_str` would refuse the whole query for one parameter with no value.
  private static func parameters(in query: String) -> [String: String] {
    var parameters: [String: String] = [:]
    for pair in query.parts("&") where !pair.isEmpty {
      let (name, value) = pair.cut(at: "=")
      parameters[decode(name, plusIsSpace: true)] = decode(value ?? "", plusIsSpace: true)
    }
    return parameters
  }

  private static func decode(_ text: UnsafePointer<CChar>, plusIsSpace: Bool) -> String {
    var size = 0
    guard let decoded = evhttp_uridecode(text, plusIsSpace ? 1 : 0, &size) else { return "" }
    defer { free(decoded) }
    return String(utf8: UnsafeRawBufferPointer(start: decoded, count: size))
  }
}
