import SyncCore

/// A start or end tag in markup that has not been parsed yet.
struct RawTag {
  /// libxml2 takes quadratic time over the attributes of one tag.
  private static let attributeLimit = 500

  /// From the opening bracket through the closing one, or else to the end of the text.
  let bytes: ArraySlice<UInt8>

  /// The tag at the start of `text`, or nil if the bracket there is only text.
  init?(startOf text: ArraySlice<UInt8>) throws {
    guard Self.startsLikeTag(text), let length = try Self.length(ofTagIn: text) else { return nil }
    bytes = text.prefix(length)
  }

  var name: ArraySlice<UInt8> {
    let fromName = bytes.drop { $0 == "<" || $0 == "/" }
    return fromName.prefix { !$0.isBlank && $0 != ">" && $0 != "/" }
  }

  var isCutOff: Bool { bytes.last != UInt8(ascii: ">") }
  var isEndTag: Bool { bytes.starts(with: "</".utf8) }
  var isSelfClosing: Bool { bytes.dropLast().last == UInt8(ascii: "/") }

  /// Throws if any tag in `text` has too many attributes.
  static func checkAttributeCounts(in text: [UInt8]) throws {
    var rest = text.drop { $0 != "<" }
    while !rest.isEmpty {
      let length = try RawTag(startOf: rest)?.bytes.count ?? 1
      rest = rest.dropFirst(length).drop { $0 != "<" }
    }
  }

  private static func startsLikeTag(_ text: ArraySlice<UInt8>) -> Bool {
    var fromName = text.dropFirst()
    if fromName.first == UInt8(ascii: "/") { fromName = fromName.dropFirst() }
    guard let initial = fromName.first else { return false }
    return initial.isLetter || initial == "_" || !UTF8.isASCII(initial)
  }

  /// Nil if another bracket opens before this one closes.
  private static func length(ofTagIn text: ArraySlice<UInt8>) throws -> Int? {
    var attributeCount = 0
    var openQuote: UInt8?
    var followsEqualsSign = false
    for (offset, byte) in text.enumerated().dropFirst() {
      if let quote = openQuote {
        if byte == quote { openQuote = nil }
        continue
      }
      switch byte {
      case ">":
        guard attributeCount <= attributeLimit else {
          throw Failure.invalidData("a tag has more than \(attributeLimit) attributes")
        }
        return offset + 1
      case "<":
        return nil
      case "\"", "'":
        if followsEqualsSign { openQuote = byte }
      case "=":
        attributeCount += 1
      default:
        break
      }
      if !byte.isBlank { followsEqualsSign = byte == "=" }
    }
    return text.count
  }
}
