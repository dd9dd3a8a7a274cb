import SyncCore

/// Chooses among the variants of a URL (RFC 9111 section 4.1).
package struct Vary: Sendable {
  /// A member of a field such as `Accept-Language`, as in `de;q=0.8`.
  private struct Preference {
    let value: String
    let weight: Double

    init(_ member: String) {
      let withoutBlanks = member.lowercased().words.joined()
      let (value, parameter) = withoutBlanks.cut(at: ";")
      let quality = parameter?.after(prefix: "q=")
      self.value = value
      weight = quality.flatMap { Double($0) } ?? 1
    }
  }

  private static let weightedFields = ["accept-language", "accept-encoding", "accept-charset"]

  private let names: [String]
  private let language: String?

  package init(response: Headers) {
    names = response.list("Vary").map { $0.lowercased() }.unique().sorted()
    language = response["Content-Language"]?.lowercased()
  }

  /// The request's values of the varying fields, in a form that is equal for equivalent requests.
  package func selection(of request: Headers) -> String {
    let lines = names.map { name in
      // The colon tells an empty field from an absent one.
      let isAbsent = request[name] == nil
      return isAbsent ? "\(name)=" : "\(name)=:\(normalizedValue(of: name, in: request))"
    }
    return lines.joined(separator: "\n")
  }

  private func normalizedValue(of name: String, in request: Headers) -> String {
    let members = request.list(name)
    guard Self.weightedFields.contains(name) else { return members.joined(separator: ",") }

    let preferences = members.map(Preference.init)
    // All requests whose first choice is the language of this response get this response.
    if name == "accept-language", let language, Self.isFirstChoice(language, among: preferences) {
      return language
    }
    return preferences.map { "\($0.value);\($0.weight)" }.sorted().joined(separator: ",")
  }

  private static func isFirstChoice(_ value: String, among preferences: [Preference]) -> Bool {
    guard let topWeight = preferences.map(\.weight).max(), topWeight > 0 else { return false }
    return preferences.contains { $0.value == value && $0.weight == topWeight }
  }
}
