import SyncCore

/// An HTML file with holes, in a small part of the Mustache language.
///
/// | Tag | Gives |
/// |---|---|
/// | `{{name}}` | A value as text; `{{.}}` is that of the enclosing section |
/// | `{{{name}}}` | A value as markup, which must be safe already |
/// | `{{#name}}…{{/name}}` | The content for each element; or once, unless the value is null or false |
/// | `{{^name}}…{{/name}}` | The content if the section would give nothing |
/// | `{{>name}}` | Another template |
struct Template {
  enum Part {
    case literal(String)
    case text(String)
    case markup(String)
    case section(String, [Part])
    case fallback(String, [Part])
    case partial(String)
  }

  let parts: [Part]

  init(_ source: [UInt8]) throws {
    var rest = source[...]
    parts = try Self.parts(in: &rest, until: nil)
  }

  private static func parts(in rest: inout ArraySlice<UInt8>, until section: String?) throws
    -> [Part]
  {
    var parts: [Part] = []
    while let offset = rest.offset(of: "{{") {
      parts.append(.literal(String(utf8: rest.prefix(offset))))
      rest = rest.dropFirst(offset)
      let tag = try takeTag(from: &rest)
      let name = String(tag.dropFirst())
      switch tag.first {
      case "{": parts.append(.markup(name))
      case "#": parts.append(.section(name, try self.parts(in: &rest, until: name)))
      case "^": parts.append(.fallback(name, try self.parts(in: &rest, until: name)))
      case ">": parts.append(.partial(name))
      case "/" where name == section: return parts
      case "/": throw Failure.invalidData("a template ends \(name.quoted), which is not open")
      default: parts.append(.text(tag))
      }
    }
    if let section { throw Failure.invalidData("a template leaves \(section.quoted) open") }
    return parts + [.literal(String(utf8: rest))]
  }

  /// What is between the braces. A third opening one stays.
  private static func takeTag(from rest: inout ArraySlice<UInt8>) throws -> String {
    let end = rest.starts(with: "{{{".utf8) ? "}}}" : "}}"
    guard let length = rest.offset(of: end) else {
      throw Failure.invalidData("a template leaves a tag open")
    }
    defer { rest = rest.after(end) }
    return String(utf8: rest.prefix(length).dropFirst("{{".count))
  }
}
