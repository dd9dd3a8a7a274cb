import SyncCore

/// Turns XML as it is published into XML that libxml2 reads without loss.
///
/// The result is UTF-8 and runs from the root's start to its end. It has no control characters,
/// every ampersand is a character reference or plain text, and every tag has its partner. Since the
/// DTD goes too, no entity can reach a file or multiply itself.
struct XMLRepair {
  private struct OpenTag {
    let name: ArraySlice<UInt8>
    /// Where its `<` is in the output.
    let startIndex: Int
    /// Where its `>` is in the output.
    let endIndex: Int
  }

  /// Control characters are dropped from the input, so these two are free to mark what is decided
  /// only later.
  private enum Placeholder {
    /// A `<` that is only text.
    static let strayBracket: UInt8 = 1
    /// The `>` of an element that has no end tag.
    static let voidEnd: UInt8 = 2

    static func matches(_ byte: UInt8) -> Bool { byte == strayBracket || byte == voidEnd }
  }

  private static let openTagLimit = 1000

  private var rest: ArraySlice<UInt8>
  private var output: [UInt8] = []
  private var openTags: [OpenTag] = []
  /// The `item` and `entry` tags, none of which may get lost.
  private(set) var recordCount = 0
  private(set) var hasUnclosedRecord = false

  init(_ bytes: [UInt8], charset: String?) {
    let labels = [charset, XMLProlog.declaredEncoding(in: bytes)].compactMap { $0 }
    let text = Charset.utf8(from: bytes, labels: labels)
    rest = XMLProlog.skipped(in: text)
  }

  mutating func repaired() throws -> [UInt8] {
    guard !rest.isEmpty else { throw Failure.invalidData("not XML: there is no element in it") }
    output.reserveCapacity(rest.count)
    repeat {
      writeEscaped(takeText())
      try readMarkup()
    } while !openTags.isEmpty
    return Self.replacingPlaceholders(in: output)
  }

  // MARK: Tags

  private mutating func readMarkup() throws {
    guard !rest.isEmpty else {
      throw Failure.invalidData("the XML is cut off before its closing tag")
    }
    if rest.starts(with: "<![CDATA[".utf8) {
      writeVerbatim(take(through: "]]>"))
    } else if rest.starts(with: "<!--".utf8) {
      take(through: "-->")
    } else if let tag = try RawTag(startOf: rest) {
      take(count: tag.bytes.count)
      try add(tag)
    } else {
      take(count: 1)
      if !openTags.isEmpty { output.append(Placeholder.strayBracket) }
    }
  }

  private mutating func add(_ tag: RawTag) throws {
    guard !tag.isCutOff else { throw Failure.invalidData("the XML is cut off inside a tag") }
    if tag.isEndTag {
      close(tag.name)
    } else {
      try open(tag)
    }
  }

  private mutating func open(_ tag: RawTag) throws {
    let name = tag.name
    if Self.isRecord(name) { recordCount += 1 }
    let startIndex = output.count
    output.append(UInt8(ascii: "<"))
    writeEscaped(tag.bytes.dropFirst())
    if tag.isSelfClosing { return }
    openTags.append(OpenTag(name: name, startIndex: startIndex, endIndex: output.count - 1))
    guard openTags.count <= Self.openTagLimit else {
      throw Failure.invalidData("nested more than \(MarkupParser.depthLimit) levels deep")
    }
  }

  private mutating func close(_ name: ArraySlice<UInt8>) {
    guard let match = openTags.lastIndex(where: { Self.isSameName($0.name, name) }) else { return }
    for unclosed in openTags.dropFirst(match + 1).reversed() {
      mend(unclosed)
    }
    writeEndTag(for: openTags[match])
    openTags.removeSubrange(match...)
  }

  /// A tag that was left open is either HTML, which is closed as a browser would, or text such as
  /// `Vec<T>`.
  private mutating func mend(_ unclosed: OpenTag) {
    if Self.isRecord(unclosed.name) { hasUnclosedRecord = true }
    switch HTML4.kind(ofElement: String(utf8: unclosed.name)) {
    case .void: output[unclosed.endIndex] = Placeholder.voidEnd
    case .container: writeEndTag(for: unclosed)
    case .unknown: output[unclosed.startIndex] = Placeholder.strayBracket
    }
  }

  private static func isRecord(_ name: ArraySlice<UInt8>) -> Bool {
    name.elementsEqual("item".utf8) || name.elementsEqual("entry".utf8)
  }

  private static func isSameName(_ one: ArraySlice<UInt8>, _ other: ArraySlice<UInt8>) -> Bool {
    one.elementsEqual(other) { $0.lowercased == $1.lowercased }
  }

  // MARK: Input

  private mutating func takeText() -> ArraySlice<UInt8> {
    let text = rest.prefix { $0 != "<" }
    return take(count: text.count)
  }

  @discardableResult
  private mutating func take(through end: String) -> ArraySlice<UInt8> {
    guard let offset = rest.offset(of: end) else { return take(count: rest.count) }
    return take(count: offset + end.utf8.count)
  }

  @discardableResult
  private mutating func take(count: Int) -> ArraySlice<UInt8> {
    let taken = rest.prefix(count)
    rest = rest.dropFirst(count)
    return taken
  }

  // MARK: Output

  private mutating func writeEndTag(for tag: OpenTag) {
    output += "</".utf8
    output += tag.name
    output += ">".utf8
  }

  /// Drops control characters, and changes nothing else.
  private mutating func writeVerbatim(_ text: ArraySlice<UInt8>) {
    var text = text
    while !text.isEmpty {
      let plain = text.prefix { !Self.isForbidden($0) }
      output += plain
      text = text.dropFirst(plain.count + 1)
    }
  }

  /// Drops control characters, and writes each reference, lone `&` and `<` as a numeric reference.
  private mutating func writeEscaped(_ text: ArraySlice<UInt8>) {
    var text = text
    while true {
      let plain = text.prefix { !Self.isForbidden($0) && $0 != "&" && $0 != "<" }
      output += plain
      text = text.dropFirst(plain.count)
      guard let byte = text.first else { return }
      if byte == "&", let reference = Entities.reference(at: text) {
        writeReference(to: reference.scalar)
        text = text.dropFirst(reference.length)
      } else {
        if !Self.isForbidden(byte) { writeReference(to: Unicode.Scalar(byte)) }
        text = text.dropFirst()
      }
    }
  }

  private mutating func writeReference(to scalar: Unicode.Scalar) {
    let isControl = scalar < " "
    let allowed: Unicode.Scalar = isControl ? "\n" : scalar
    output += "&#\(allowed.value);".utf8
  }

  /// XML allows only three of the control characters.
  private static func isForbidden(_ byte: UInt8) -> Bool {
    let isControl = byte < UInt8(ascii: " ")
    return isControl && byte != "\t" && byte != "\n" && byte != "\r"
  }

  private static func replacingPlaceholders(in text: [UInt8]) -> [UInt8] {
    guard text.contains(where: Placeholder.matches) else { return text }
    var replaced: [UInt8] = []
    for byte in text {
      switch byte {
      case Placeholder.strayBracket: replaced += "&#60;".utf8
      case Placeholder.voidEnd: replaced += "/>".utf8
      default: replaced.append(byte)
      }
    }
    return replaced
  }
}
