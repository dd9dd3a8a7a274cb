import SyncCore

/// The directives of a `Cache-Control` field. Of a repeated directive, the first counts.
package struct CacheControl: Sendable {
  private struct Directive {
    let name: String
    let argument: String?

    init(_ text: String) {
      let (name, argument) = text.cut(at: "=")
      let unquoted = argument?.after(prefix: "\"")?.cut(at: "\"").head
      self.name = name.lowercased()
      self.argument = unquoted ?? argument
    }
  }

  /// RFC 9111 section 1.2.2.
  private static let greatestDeltaSeconds = 1 << 31

  private let directives: [Directive]

  package init(_ headers: Headers) {
    directives = headers.list("Cache-Control").map(Directive.init)
  }

  package func has(_ name: String) -> Bool { directive(name) != nil }

  package func argument(_ name: String) -> String? { directive(name)?.argument }

  /// The directive's seconds: nil if it is absent, and zero if they are malformed, which errs
  /// towards asking.
  package func seconds(_ name: String) -> Int? {
    guard let directive = directive(name) else { return nil }
    return directive.argument.flatMap(Self.deltaSeconds) ?? 0
  }

  func hasWithoutArgument(_ name: String) -> Bool { has(name) && argument(name) == nil }

  /// Nil unless the text is digits alone.
  static func deltaSeconds(_ text: String) -> Int? {
    guard !text.isEmpty, text.utf8.allSatisfy(\.isDigit) else { return nil }
    return min(Int(text) ?? .max, greatestDeltaSeconds)
  }

  private func directive(_ name: String) -> Directive? { directives.first { $0.name == name } }
}
