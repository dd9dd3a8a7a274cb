import SyncCore

/// The directives of a `Cache-Control` field. Of a repeated directive, the first counts.
package struct CacheControl: Sendable {
  private let directives: [(name: String, argument: String?)]

  package init(_ headers: Headers) {
    directives = headers.list("Cache-Control").map { member in
      let (name, argument) = member.cut(at: "=")
      let unquoted = argument?.after(prefix: "\"").map { $0.cut(at: "\"").head }
      return (name.lowercased(), unquoted ?? argument)
    }
  }

  package func has(_ name: String) -> Bool { directives.contains { $0.name == name } }

  package func argument(_ name: String) -> String? {
    directives.first { $0.name == name }?.argument
  }

  /// The directive's seconds: nil if it is absent, and zero if they are malformed, which errs towards asking.
  package func seconds(_ name: String) -> Int? {
    has(name) ? argument(name).flatMap(Self.deltaSeconds) ?? 0 : nil
  }

  /// Digits alone, capped at 2³¹ as RFC 9111 section 1.2.2 says.
  static func deltaSeconds(_ text: String) -> Int? {
    guard !text.isEmpty, text.utf8.allSatisfy(\.isDigit) else { return nil }
    return min(Int(text) ?? .max, 1 << 31)
  }
}
