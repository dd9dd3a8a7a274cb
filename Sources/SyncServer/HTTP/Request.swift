import SyncCore

/// A request, as far as any route looks at it.
struct Request {
  enum Method: String {
    case get = "GET"
    case head = "HEAD"
    case post = "POST"
    case other
  }

  enum Header: String, CaseIterable {
    case accept = "Accept"
    case authorization = "Authorization"
    case host = "Host"
    case ifNoneMatch = "If-None-Match"
    case origin = "Origin"
    case fetchSite = "Sec-Fetch-Site"
  }

  var method = Method.get
  /// Without percent-encoding, as are the parameters.
  var path = "/"
  var parameters: [String: String] = [:]
  var headers: [Header: String] = [:]

  /// One that is empty counts as left out, which is how a form sends it.
  func parameter(_ name: String) -> String? { parameters[name]?.nonEmpty }

  func required(_ name: String) throws -> String {
    guard let value = parameter(name) else {
      throw Refusal(.badRequest, "the parameter \(name.quoted) is missing")
    }
    return value
  }

  func count(_ name: String, least: Int) throws -> Int? {
    guard let text = parameter(name) else { return nil }
    guard let count = Int(text), count >= least else {
      let message = "\(name.quoted) takes a whole number from \(least) up, not \(text.quoted)"
      throw Refusal(.badRequest, message)
    }
    return count
  }

  /// Whether the client says that it has what goes by this ETag. A proxy that compresses makes the
  /// tag weak.
  func holds(_ tag: String) -> Bool {
    func plain(_ tag: String) -> String { tag.after(prefix: "W/") ?? tag }
    let held = headers[.ifNoneMatch]?.parts(",").map { plain($0.trimmed) } ?? []
    return held.contains(plain(tag)) || held.contains("*")
  }
}
