import SyncCore
import SyncHTTP

/// Text with `{POINTER}` in it, which makes one value of an item's. A pointer is the simplest one.
///
/// It is a class since it would be copied for each column of each item.
final class JSONTemplate: Sendable {
  /// What the text is, which says how a value is encoded in it.
  enum Place: Sendable {
    case text
    case url
    case html
  }

  /// A URL in an attribute of HTML, such as `href`, which is a template of its own.
  struct Link: Sendable {
    let template: JSONTemplate
    /// Those of its pointers among all.
    let indices: Range<Int>
  }

  let pointers: [JSONPointer]
  /// What stands before, between and after them.
  let literals: [String]
  let place: Place
  /// Set if it is nothing but this pointer. The value is then taken as it is.
  let wholePointer: JSONPointer?
  let links: [Link]

  private init(pointers: [JSONPointer], literals: [String], place: Place, links: [Link]) {
    self.pointers = pointers
    self.literals = literals
    self.place = place
    self.links = links
    wholePointer = literals == ["", ""] ? pointers.first : nil
  }

  /// Nil if one of its pointers gives no value.
  func value(given lookUp: (JSONPointer) -> JSON?) -> JSON? {
    if let wholePointer { return lookUp(wholePointer) }
    let values = pointers.compactMap(lookUp).map { $0.scalarText?.trimmed ?? $0.text }
    guard values.count == pointers.count,
      links.allSatisfy({ $0.template.value(given: lookUp) != nil })
    else { return nil }
    let text = text(with: values.enumerated().map { encode($1, at: $0) })
    return place == .url && isSteered(text) ? nil : .string(text)
  }

  /// With the same word for each value.
  func example(_ word: String) -> String { text(with: pointers.map { _ in word }) }

  private func text(with values: [String]) -> String {
    String(joining: zip(literals, values + [""]).flatMap { [$0, $1] })
  }

  private func encode(_ value: String, at index: Int) -> String {
    switch links.contains(where: { $0.indices.contains(index) }) ? .url : place {
    case .text: value
    case .url: WebURL.escape(value)
    case .html: value.escapedForMarkup.replacing("'", with: "&#39;")
    }
  }

  /// Whether the values of a URL lead out of its path, or hold more than a name in its host.
  private func isSteered(_ url: String) -> Bool {
    /// Most URLs have none, and need no look at the template's own text.
    func hasMore(_ count: (String) -> Int) -> Bool {
      let found = count(url)
      return found > 0 && found > count(example("a"))
    }
    return hasMore(Self.countDotSegments) || hasMore(Self.countEscapesInHost)
  }

  /// Many servers decode `%2F` before they resolve dots.
  private static func countDotSegments(in url: String) -> Int {
    let path = url.cut(at: "#").head.cut(at: "?").head
    let segments = path.parts("/").flatMap {
      WebURL.unescape($0).utf8.split { $0.isOne(of: "/\\;") }
    }
    return segments.count { $0.count <= 2 && $0.allSatisfy { $0 == "." } }
  }

  private static func countEscapesInHost(of url: String) -> Int {
    let (scheme, rest) = url.cut(at: "/")
    guard scheme.isEmpty || scheme.hasSuffix(":"), let rest = rest?.after(prefix: "/") else {
      return 0
    }
    return rest.utf8.prefix { !$0.isOne(of: "/?#") }.count { $0.isOne(of: "%,") }
  }
}

extension JSONTemplate {
  convenience init(_ pointer: JSONPointer) {
    self.init(pointers: [pointer], literals: ["", ""], place: .text, links: [])
  }

  /// `{}` and `{/…}` are values, and other braces are text. Nil if it has no value.
  convenience init?(parsing text: String, as place: Place) {
    var pointers: [JSONPointer] = []
    var literals: [String] = []
    let pieces = text.parts("{")
    var literal = pieces.first ?? ""
    for piece in pieces.dropFirst() {
      guard case (let inside, let rest?) = piece.cut(at: "}"),
        let pointer = JSONPointer(parsing: inside)
      else {
        literal += "{" + piece
        continue
      }
      literals.append(literal)
      pointers.append(pointer)
      literal = rest
    }
    guard !pointers.isEmpty else { return nil }
    let links = place == .html ? Self.links(inHTML: text) : []
    self.init(pointers: pointers, literals: literals + [literal], place: place, links: links)
  }

  private static func links(inHTML text: String) -> [Link] {
    urls(inHTML: text).compactMap { url in
      guard let link = JSONTemplate(parsing: String(url), as: .url), link.wholePointer == nil
      else { return nil }
      let before = JSONTemplate(parsing: String(text[..<url.startIndex]), as: .text)
      let first = before?.pointers.count ?? 0
      return Link(template: link, indices: first..<first + link.pointers.count)
    }
  }

  private static func urls(inHTML text: String) -> [Substring] {
    let attribute =
      #/
      (?i) \s (?:data-|xlink:|form)? (?<name> href|src|srcset|poster|cite|action|data|background)
      \s*=\s* (?<quote>["']) (?!mailto:|tel:) (?<value>.*?) \k<quote>
      /#
    // A pointer may have a blank in it.
    let word = #/(?:\{[^{}]*\}|\S)+/#
    return text.matches(of: attribute).flatMap { match in
      match.name.lowercased() == "srcset" ? match.value.matches(of: word).map(\.0) : [match.value]
    }
  }
}
