import SyncCore

/// Turns XML as it is published into XML that libxml2 reads without loss.
///
/// The result is UTF-8 and runs from the root's start to its end. It has no control characters, every ampersand is a
/// character reference or plain text, and every tag has its partner. Since the DTD goes too, no entity can reach a
/// file or multiply itself.
struct XMLRepair {
  /// libxml2 takes quadratic time over the attributes of one tag.
  static let attributeLimit = 500
  private static let openTagLimit = 1000
  // Control characters are dropped from the input, so these two are free to mark what is decided only later.
  private static let strayBracket: UInt8 = 1
  private static let voidEnd: UInt8 = 2

  private var rest: ArraySlice<UInt8>
  private var output: [UInt8] = []
  private var open: [(name: ArraySlice<UInt8>, start: Int, end: Int)] = []
  /// The `item` and `entry` tags, none of which may get lost.
  private(set) var recordCount = 0
  /// Whether one of them was never closed.
  private(set) var hasStrayRecord = false

  init(_ bytes: [UInt8], charset: String?) {
    rest = Self.fromRoot(
      Charset.utf8(from: bytes, labels: [charset, Self.declaredEncoding(bytes)].compactMap { $0 })[
        ...])
  }

  mutating func repaired() throws -> [UInt8] {
    guard !rest.isEmpty else { throw Failure.invalidData("not XML: there is no element in it") }
    output.reserveCapacity(rest.count)
    repeat {
      copy(take(while: { $0 != "<" }), isMarkup: true)
      guard !rest.isEmpty else {
        throw Failure.invalidData("the XML is cut off before its closing tag")
      }
      if rest.starts(with: "<![CDATA[".utf8) {
        copy(take(through: "]]>"), isMarkup: false)
      } else if rest.starts(with: "<!--".utf8) {
        _ = take(through: "-->")
      } else {
        try tag()
      }
    } while !open.isEmpty
    guard output.contains(where: { $0 == Self.strayBracket || $0 == Self.voidEnd }) else {
      return output
    }
    return output.flatMap {
      $0 == Self.strayBracket ? Array("&#60;".utf8) : $0 == Self.voidEnd ? Array("/>".utf8) : [$0]
    }
  }

  /// The length of the tag at the start of `text`, or nil if its bracket is only text.
  static func tagLength(_ text: ArraySlice<UInt8>) throws -> Int? {
    guard let first = text.dropFirst().prefix(2).first(where: { $0 != "/" }),
      first.isLetter || first == "_" || first > 127
    else { return nil }
    var (attributes, quote, previous) = (0, UInt8(0), UInt8(0))
    for (offset, byte) in text.enumerated().dropFirst() {
      if quote != 0 {
        if byte == quote { quote = 0 }
      } else if byte == ">" {
        guard attributes <= attributeLimit else {
          throw Failure.invalidData("a tag has more than \(attributeLimit) attributes")
        }
        return offset + 1
      } else if byte == "<" {
        return nil
      } else if previous == "=", byte == "\"" || byte == "'" {
        quote = byte
      } else if byte == "=" {
        attributes += 1
      }
      if !byte.isBlank { previous = byte }
    }
    return text.count
  }

  private mutating func tag() throws {
    guard let length = try Self.tagLength(rest) else {
      rest.removeFirst()
      if !open.isEmpty { output.append(Self.strayBracket) }
      return
    }
    let tag = rest.prefix(length)
    rest = rest.dropFirst(length)
    guard tag.last == UInt8(ascii: ">") else {
      throw Failure.invalidData("the XML is cut off inside a tag")
    }
    let name = tag.drop { $0 == "<" || $0 == "/" }.prefix { !$0.isBlank && $0 != ">" && $0 != "/" }
    if tag.starts(with: "</".utf8) { return close(name) }
    if Self.isRecord(name) { recordCount += 1 }
    let start = output.count
    output.append(UInt8(ascii: "<"))
    copy(tag.dropFirst(), isMarkup: true)
    if tag.dropLast().last != UInt8(ascii: "/") { open.append((name, start, output.count - 1)) }
    guard open.count <= Self.openTagLimit else {
      throw Failure.invalidData("nested more than \(MarkupParser.depthLimit) levels deep")
    }
  }

  /// What is still open inside is either HTML, which is closed as a browser would, or text such as `Vec<T>`.
  private mutating func close(_ name: ArraySlice<UInt8>) {
    guard
      let match = open.lastIndex(where: {
        $0.name.elementsEqual(name) { $0.lowercased == $1.lowercased }
      })
    else {
      return
    }
    for (index, tag) in open.enumerated().dropFirst(match).reversed() {
      if index != match, Self.isRecord(tag.name) { hasStrayRecord = true }
      switch index == match ? false : MarkupParser.isVoid(htmlTag: String(utf8: tag.name)) {
      case true?: output[tag.end] = Self.voidEnd
      case false?: output += "</".utf8 + tag.name + ">".utf8
      case nil: output[tag.start] = Self.strayBracket
      }
    }
    open.removeSubrange(match...)
  }

  private mutating func copy(_ text: ArraySlice<UInt8>, isMarkup: Bool) {
    var text = text
    while true {
      let plain = text.prefix {
        ($0 >= 32 || $0 == 10 || $0 == 9 || $0 == 13) && !(isMarkup && ($0 == "&" || $0 == "<"))
      }
      output += plain
      text = text.dropFirst(plain.count)
      guard let byte = text.first else { return }
      let reference = byte == "&" ? Entities.reference(at: text) : nil
      if byte >= 32 {
        output +=
          "&#\(reference.map { $0.scalar.value < 32 ? 10 : $0.scalar.value } ?? UInt32(byte));".utf8
      }
      text = text.dropFirst(reference?.length ?? 1)
    }
  }

  private mutating func take(while predicate: (UInt8) -> Bool) -> ArraySlice<UInt8> {
    let taken = rest.prefix(while: predicate)
    rest = rest.dropFirst(taken.count)
    return taken
  }

  private mutating func take(through end: String) -> ArraySlice<UInt8> {
    let taken = rest.prefix(rest.offset(of: end).map { $0 + end.utf8.count } ?? rest.count)
    rest = rest.dropFirst(taken.count)
    return taken
  }

  private static func isRecord(_ name: ArraySlice<UInt8>) -> Bool {
    name.elementsEqual("item".utf8) || name.elementsEqual("entry".utf8)
  }

  private static func declaredEncoding(_ bytes: [UInt8]) -> String? {
    let declaration = bytes.prefix(4096).dropFirst(bytes.prefix(4096).offset(of: "<?xml") ?? 0)
      .prefix { $0 != ">" }
    let words = declaration.split { $0.isBlank || $0.isOne(of: "=\"'") }
    return words.map { String(utf8: $0) }.drop { !$0.equalsIgnoringCase("encoding") }.dropFirst()
      .first
  }

  /// Skips a script's warnings, the declaration, comments and the document type with all that it declares.
  private static func fromRoot(_ text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    let start = text.prefix(4096)
    let firsts = ["<?xml ", "<rss", "<feed", "<rdf:", "<opml", "<html"].compactMap(
      start.offset(of:))
    let declaration = start.offset(of: "<?xml ").flatMap { $0 == firsts.min() ? $0 : nil }
    var rest = text.dropFirst(declaration ?? 0).drop { $0 != "<" }
    while let second = rest.dropFirst().first, second == "!" || second == "?" {
      if rest.starts(with: "<!--".utf8) {
        rest = rest.dropFirst(rest.offset(of: "-->") ?? rest.count)
      } else {
        var quote: UInt8?
        rest = rest.dropFirst().drop { byte in
          if byte == quote {
            quote = nil
          } else if quote == nil, byte == "\"" || byte == "'" {
            quote = byte
          }
          return quote != nil || !byte.isOne(of: ">[")
        }
      }
      rest = rest.drop { $0 != "<" }
    }
    return rest
  }
}
