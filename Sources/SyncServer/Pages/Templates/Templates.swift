import SyncCore
import SyncPresent

/// The page's HTML files, and the filling of their holes.
struct Templates {
  private static let builtIn = [
    "comment": PackageResources.comment_html,
    "entries": PackageResources.entries_html,
    "entry": PackageResources.entry_html,
    "error": PackageResources.error_html,
    "front": PackageResources.front_html,
    "layout": PackageResources.layout_html,
    "list": PackageResources.list_html,
    "no-cache": PackageResources.no_cache_html,
    "search": PackageResources.search_html,
    "state": PackageResources.state_html,
    "status": PackageResources.status_html,
    "unloaded": PackageResources.unloaded_html,
  ]

  private let templates: [String: Template]

  init(_ sources: [String: [UInt8]] = builtIn) throws {
    templates = try sources.mapValues(Template.init)
  }

  /// A name is looked for in the innermost section's value first. One that is nowhere is an error,
  /// so that no misspelling passes the tests.
  func render(_ name: String, with values: JSON) throws -> String {
    var html = ""
    try write(parts(of: name), scopes: [values], to: &html)
    return html
  }

  private func write(_ parts: [Template.Part], scopes: [JSON], to html: inout String) throws {
    for part in parts {
      switch part {
      case .literal(let markup):
        html += markup
      case .text(let name):
        html += try value(of: name, in: scopes).scalarText?.escapedForMarkup ?? ""
      case .markup(let name):
        html += try value(of: name, in: scopes).string ?? ""
      case .section(let name, let content):
        for element in try elements(of: name, in: scopes) {
          try write(content, scopes: scopes + [element], to: &html)
        }
      case .fallback(let name, let content):
        guard try elements(of: name, in: scopes).isEmpty else { continue }
        try write(content, scopes: scopes, to: &html)
      case .partial(let name):
        try write(self.parts(of: name), scopes: scopes, to: &html)
      }
    }
  }

  private func parts(of name: String) throws -> [Template.Part] {
    guard let template = templates[name] else {
      throw Failure.invalidData("no template is named \(name.quoted)")
    }
    return template.parts
  }

  private func elements(of name: String, in scopes: [JSON]) throws -> [JSON] {
    switch try value(of: name, in: scopes) {
    case .null, .bool(false): []
    case .array(let elements): elements
    case let value: [value]
    }
  }

  private func value(of name: String, in scopes: [JSON]) throws -> JSON {
    for scope in scopes.reversed() {
      if name == "." { return scope }
      if let member = scope.members?.first(where: { $0.key == name }) { return member.value }
    }
    throw Failure.invalidData("a template has no value for \(name.quoted)")
  }
}
