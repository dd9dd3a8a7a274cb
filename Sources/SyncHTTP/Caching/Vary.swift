import SyncCore

/// Chooses among the variants of a URL (RFC 9111 section 4.1).
package struct Vary: Sendable {
  private let names: [String]
  private let language: String?

  package init(response: Headers) {
    names = response.list("Vary").map { $0.lowercased() }.unique().sorted()
    language = response["Content-Language"]?.lowercased()
  }

  /// The request's values of the varying fields, in a form that is equal for equivalent requests.
  package func selection(of request: Headers) -> String {
    names.map { name in "\(name)=\(request[name] == nil ? "" : ":" + normalized(name, in: request))"
    }
    .joined(separator: "\n")
  }

  private func normalized(_ name: String, in request: Headers) -> String {
    let members = request.list(name)
    guard ["accept-language", "accept-encoding", "accept-charset"].contains(name) else {
      return members.joined(separator: ",")
    }
    let weighted = members.map { $0.lowercased().words.joined().cut(at: ";") }.map {
      value, weight in
      (value: value, weight: weight?.after(prefix: "q=").flatMap { Double($0) } ?? 1)
    }
    // All requests whose first choice is the language of this response get this response.
    let best = weighted.map(\.weight).max() ?? 0
    if name == "accept-language", let language, best > 0,
      weighted.contains(where: { $0 == (language, best) })
    {
      return language
    }
    return weighted.map { "\($0.value);\($0.weight)" }.sorted().joined(separator: ",")
  }
}
