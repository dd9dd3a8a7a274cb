import SyncCore
import SyncHTTP

extension ConfigValue {
  /// A template or a pointer.
  func template(as place: JSONTemplate.Place) throws -> JSONTemplate? {
    guard let text = try string() else { return nil }
    guard let template = JSONTemplate(parsing: text, as: place) else {
      if !text.hasPrefix("/"), let problem = JSONTemplate.typo(in: text) { throw mistake(problem) }
      return try pointer().map(JSONTemplate.init)
    }
    if let problem = template.problem { throw mistake(problem) }
    return template
  }

  /// One, or an array of them.
  func templates(as place: JSONTemplate.Place) throws -> [JSONTemplate]? {
    guard json.array != nil else { return try template(as: place).map { [$0] } }
    let templates = try elements(keepingBlanks: true)?.compactMap { try $0.template(as: place) }
    guard let templates, !templates.isEmpty else {
      throw mistake("expected at least one JSON Pointer")
    }
    return templates
  }
}

// A template is refused if its values could do more than fill their places.
extension JSONTemplate {
  /// With `word` for each value. A relative one leads nowhere.
  func exampleURL(_ word: String) -> WebURL? { WebURL.nowhere.resolving(example(word)) }

  fileprivate static func typo(in literal: String) -> String? {
    for piece in literal.parts("{").dropFirst() {
      let (inside, rest) = piece.cut(at: "}")
      if inside.hasPrefix("/") { return "a { lacks its }" }
      let isName = !inside.containsByte { !$0.isLetter && !$0.isDigit && !$0.isOne(of: "_./") }
      if isName, rest != nil {
        return "a value starts with a slash; did you mean {/\(inside.replacing(".", with: "/"))}?"
      }
    }
    return nil
  }

  fileprivate var problem: String? {
    if let typo = literals.lazy.compactMap(Self.typo).first { return typo }
    guard wholePointer == nil else { return nil }
    switch place {
    case .text: return nil
    case .url: return hasFixedDomain ? nil : Self.openHost
    case .html:
      return hasValueInTag ? Self.openTag : links.lazy.compactMap(\.template.problem).first
    }
  }

  private static let openHost =
    #"expected an http or https URL whose values cannot choose its domain, as in "https://example.com/{/id}""#
  private static let openTag = "within a tag, a value has to be in an attribute's quotes"

  /// A value may still be a subdomain.
  private var hasFixedDomain: Bool {
    guard let one = exampleURL("a"), let other = exampleURL("b") else { return false }
    let labels = zip(one.hostName.parts(".").reversed(), other.hostName.parts(".").reversed())
    return one.origin == other.origin || labels.prefix(while: ==).count >= 2
  }

  private var hasValueInTag: Bool {
    var isInTag = false
    var quote: UInt8?
    for literal in literals.dropLast() {
      for byte in literal.utf8 {
        if quote != nil {
          if byte == quote { quote = nil }
        } else if isInTag, byte.isQuote {
          quote = byte
        } else if byte.isOne(of: "<>") {
          isInTag = byte == "<"
        }
      }
      if isInTag, quote == nil { return true }
    }
    return false
  }
}
