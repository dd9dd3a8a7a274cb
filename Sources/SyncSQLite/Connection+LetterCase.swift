import CSyncSQLite
import SyncCore

extension Connection {
  /// SQLite's own `LIKE`, `lower` and `upper` know the case of ASCII letters alone.
  package func teachLetterCase() throws {
    try define("lower", argumentCount: 1) { $0.converted { $0.lowercased() } }
    try define("upper", argumentCount: 1) { $0.converted { $0.uppercased() } }
    for count: Int32 in [2, 3] {
      var like = Like()
      try define("like", argumentCount: count) { like.evaluate($0) }
    }
  }
}

extension FunctionArguments {
  fileprivate func converted(by convert: (String) -> String) -> FunctionResult {
    text(at: 0).map { .text(Array(convert($0).utf8)) } ?? .null
  }
}

/// A pattern beyond ASCII becomes one for `GLOB`, as `%öl` becomes `*[öÖ][lL]`, so that the texts
/// can be matched as they are.
private struct Like {
  /// As for SQLite's own, in bytes. The matching recurses for each wildcard.
  private static let longestPattern = 50_000
  private static let sigmas = "σςΣ".unicodeScalars

  private var last: (pattern: [UInt8], escape: Unicode.Scalar?, glob: String)?

  /// The arguments are the pattern, the text, and perhaps the escape character.
  mutating func evaluate(_ arguments: FunctionArguments) -> FunctionResult {
    guard let text = arguments.cString(at: 1), let cPattern = arguments.cString(at: 0),
      let pattern = arguments.bytes(at: 0),
      let escape = arguments.count > 2 ? arguments.text(at: 2)?.unicodeScalars : "".unicodeScalars
    else { return .null }
    guard escape.count == arguments.count - 2 else {
      return .error("ESCAPE expression must be a single character")
    }
    guard pattern.count <= Self.longestPattern else { return .error("LIKE pattern too complex") }
    let difference =
      pattern.allSatisfy(UTF8.isASCII) && escape.isEmpty
      ? sqlite3_strlike(cPattern, text, 0)
      : sqlite3_strglob(glob(for: pattern, escape: escape.first), text)
    return .int(difference == 0 ? 1 : 0)
  }

  private mutating func glob(for pattern: UnsafeBufferPointer<UInt8>, escape: Unicode.Scalar?)
    -> String
  {
    if let last, last.escape == escape, last.pattern.elementsEqual(pattern) { return last.glob }
    var glob = ""
    var rest = String(utf8: pattern).unicodeScalars[...]
    while let scalar = rest.popFirst() {
      switch scalar {
      // With nothing after it, it matches nothing, and nor does an open bracket.
      case escape: glob += rest.popFirst().map(Self.glob(forLiteral:)) ?? "["
      case "%": glob += "*"
      case "_": glob += "?"
      default: glob += Self.glob(forLiteral: scalar)
      }
    }
    last = (Array(pattern), escape, glob)
    return glob
  }

  private static func glob(forLiteral scalar: Unicode.Scalar) -> String {
    let mappings = [scalar.properties.lowercaseMapping, scalar.properties.uppercaseMapping]
    let others = mappings.map(\.unicodeScalars).filter { $0.count == 1 }.joined()
    let cases = sigmas.contains(scalar) ? Array(sigmas) : ([scalar] + others).unique()
    let isPlain = cases.count == 1 && !"*?[".unicodeScalars.contains(scalar)
    return isPlain ? String(scalar) : "[\(String(String.UnicodeScalarView(cases)))]"
  }
}
