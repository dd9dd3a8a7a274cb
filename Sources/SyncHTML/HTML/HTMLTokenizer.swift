import SyncCore

/// Cuts HTML into text and tags as a browser does, in one pass. Comments are left out.
///
/// Plain text needs no more than that. libxml2's HTML parser also keeps the nesting, which makes it
/// several times slower, and it would be half of what a feed costs.
struct HTMLTokenizer {
  enum Token {
    /// With its references as they are written.
    case text(Range<Int>)
    /// Its attributes can be asked for until the next token.
    case start(HTMLElementKind, isSelfClosing: Bool)
    case end(HTMLElementKind)
  }

  struct RawAttribute {
    let name: Range<Int>
    let value: Range<Int>
  }

  /// Any more of one tag are passed over.
  private static let attributeLimit = 100

  private var cursor: ByteCursor
  /// Of the last tag.
  private(set) var name = 0..<0
  private(set) var attributes: [RawAttribute] = []
  /// Those for which no more end tags come.
  private var unclosedNames: Set<String> = []

  init(_ bytes: [UInt8], at index: Int = 0) {
    cursor = ByteCursor(bytes, at: index)
  }

  var bytes: [UInt8] { cursor.bytes }

  mutating func next() -> Token? {
    while !cursor.isAtEnd {
      let start = cursor.index
      if cursor.take("<") {
        if cursor.next.isLetter { return readTag(isEnd: false) }
        if cursor.next == "/", cursor.afterNext.isLetter, cursor.take("/") {
          return readTag(isEnd: true)
        }
        if skipComment() { continue }
      }
      cursor.skip(to: "<")
      return .text(start..<cursor.index)
    }
    return nil
  }

  /// The name of the last tag, or of one of its attributes, in lower case.
  func lowercased(_ name: Range<Int>) -> String { cursor.lowercased(name) }

  /// Steps to the end tag for the last start tag. Returns false, and stays, if there is none.
  mutating func skipContent() -> Bool {
    let name = cursor.lowercased(name)
    if unclosedNames.contains(name) { return false }
    var search = cursor
    while search.skip(past: "</") {
      let endTag = search.skip { !$0.endsTagName && $0 != "<" }
      guard search.lowercased(endTag) == name else { continue }
      cursor.index = endTag.lowerBound - "</".utf8.count
      return true
    }
    unclosedNames.insert(name)
    return false
  }

  /// Like `skipContent`, but returns what it has stepped over.
  mutating func takeContent() -> ArraySlice<UInt8>? {
    let start = cursor.index
    return skipContent() ? bytes[start..<cursor.index] : nil
  }

  /// Steps past the next one that is in no script. Returns false if there is none.
  mutating func skip(toStartTag wanted: StaticString) -> Bool {
    while let token = next() {
      guard case .start(let kind, let isSelfClosing) = token else { continue }
      if cursor.matches(name, wanted) { return true }
      if kind == .code, !isSelfClosing, !skipContent() { break }
    }
    return false
  }

  /// Those of the last start tag.
  var decodedAttributes: [Attribute] {
    attributes.map {
      Attribute(
        name: lowercased($0.name), value: String(utf8: Entities.decoded(html: bytes[$0.value])))
    }
  }

  var hasAttributes: Bool { !attributes.isEmpty }

  /// Where the last start tag has the value of an attribute.
  func rawValue(of name: StaticString) -> Range<Int>? {
    attributes.first { cursor.matches($0.name, name) }?.value
  }

  /// The value of an attribute of the last start tag, unless it is blank.
  subscript(name: StaticString) -> String? {
    rawValue(of: name).flatMap {
      String(utf8: Entities.decoded(html: bytes[$0])[...].trimmed).nonEmpty
    }
  }

  /// Declarations and instructions count as comments too.
  private mutating func skipComment() -> Bool {
    guard cursor.next.isOne(of: "!?"), !cursor.isAt("![CDATA[") else { return false }
    if !cursor.skip(past: cursor.isAt("!--") ? "-->" : ">") { cursor.index = bytes.count }
    return true
  }

  /// Nil if the tag is cut off.
  private mutating func readTag(isEnd: Bool) -> Token? {
    name = cursor.skip { !$0.endsTagName }
    let kind = HTMLElementKind { cursor.matches(name, $0) }
    if hasAttributes { attributes.removeAll(keepingCapacity: true) }
    while !cursor.isAtEnd {
      let gap = cursor.skip { $0.isBlank || $0 == "/" }
      if cursor.take(">") {
        let isSelfClosing = !gap.isEmpty && bytes[gap.upperBound - 1] == "/"
        return isEnd ? .end(kind) : .start(kind, isSelfClosing: isSelfClosing)
      }
      let attribute = readAttribute()
      if attributes.count < Self.attributeLimit { attributes.append(attribute) }
    }
    return nil
  }

  private mutating func readAttribute() -> RawAttribute {
    let name = cursor.skip { !$0.endsTagName && $0 != "=" }
    cursor.skip(while: \.isBlank)
    guard cursor.take("=") else { return RawAttribute(name: name, value: 0..<0) }
    cursor.skip(while: \.isBlank)
    let quote = cursor.next
    guard quote.isQuote else {
      return RawAttribute(name: name, value: cursor.skip { !$0.isBlank && $0 != ">" })
    }
    cursor.advance()
    let value = cursor.skip(to: Unicode.Scalar(quote))
    cursor.advance()
    return RawAttribute(name: name, value: value)
  }
}

extension UInt8 {
  fileprivate var endsTagName: Bool { isBlank || self == ">" || self == "/" }
}
