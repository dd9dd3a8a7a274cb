import CSyncSystem
import Glibc
import SyncCore

/// The encoding that an XML or HTML document is labelled with. Nothing is guessed from content.
struct TextEncoding: Equatable {
  static let utf8 = TextEncoding(name: "utf-8")

  /// Byte order marks, and how a declaration starts in UTF-16 without one. Longer ones come first.
  private static let signatures: KeyValuePairs<[UInt8], String> = [
    [0xFF, 0xFE, 0, 0]: "utf-32le",
    [0, 0, 0xFE, 0xFF]: "utf-32be",
    [0x3C, 0, 0x3F, 0]: "utf-16le",
    [0, 0x3C, 0, 0x3F]: "utf-16be",
    [0xEF, 0xBB, 0xBF]: "utf-8",
    [0xFF, 0xFE]: "utf-16le",
    [0xFE, 0xFF]: "utf-16be",
  ]
  private static let longestLabel = 40
  private static let chunkSize = 16384

  /// As iconv knows it.
  let name: String

  /// A signature decides, then the document's own label, then the header's. A label that is not
  /// known counts as none.
  static func of(_ bytes: [UInt8], ownLabel: () -> String?, headerLabel: String?) -> TextEncoding {
    if let signature = signatures.first(where: { bytes.starts(with: $0.key) }) {
      return TextEncoding(name: signature.value)
    }
    if let own = ownLabel().flatMap(named) {
      // A label that could be read as ASCII is not in UTF-16, whatever it says.
      return own.codeUnitSize == 1 ? own : .utf8
    }
    return headerLabel.flatMap(named) ?? .utf8
  }

  /// As browsers have it: a signature decides, then the header's label, then the page's own.
  static func of(page: [UInt8], headerLabel: String?) -> TextEncoding {
    let isLabelled = headerLabel.flatMap(named) != nil
    return of(page, ownLabel: { isLabelled ? nil : label(in: page) }, headerLabel: headerLabel)
  }

  /// The text in UTF-8, with U+FFFD for each bad byte. UTF-8 itself comes back as it is.
  func decode(_ bytes: [UInt8]) throws(Failure) -> [UInt8] {
    if self == .utf8 { return bytes }
    guard let converter = openConverter() else { throw .system(.invalidData, "read \(name)") }
    defer { iconv_close(converter) }
    let limit = GrowthLimit.text(ofDocumentOf: bytes.count)
    var text: [UInt8] = []
    text.reserveCapacity(2 * bytes.count)
    var chunk = [UInt8](repeating: 0, count: Self.chunkSize)
    var rest = bytes[...]
    while !rest.isEmpty {
      let step = rest.withUnsafeBytes {
        sync_iconv(converter, $0.baseAddress, $0.count, &chunk, Self.chunkSize)
      }
      text += chunk.prefix(step.written)
      rest = rest.dropFirst(step.read)
      if step.is_at_bad_byte {
        text += Unicode.Scalar.replacementCharacter.utf8
        rest = rest.dropFirst(codeUnitSize)
      }
      try limit.check(text.count)
    }
    return text
  }

  /// That of the first `meta` element that has one. Long scripts may come before it.
  private static func label(in page: [UInt8]) -> String? {
    var tags = HTMLTokenizer(page)
    while tags.skip(toStartTag: "meta") {
      let isContentType = tags["http-equiv"]?.equalsIgnoringCase("content-type") == true
      if let label = tags["charset"] ?? (isContentType ? tags["content"]?.charsetLabel : nil) {
        return label
      }
    }
    return nil
  }

  private static func named(_ label: String) -> TextEncoding? {
    guard label.utf8.count <= longestLabel else { return nil }
    let label = label.trimmed.lowercased()
    // To iconv, an empty name means the locale's encoding, and a slash starts options.
    let isName = label.utf8.first?.isLetter == true && !label.utf8.contains(UInt8(ascii: "/"))
    let encoding = TextEncoding(name: EncodingLabels.meaning(of: label))
    if encoding == .utf8 { return encoding }
    guard isName, let converter = encoding.openConverter() else { return nil }
    iconv_close(converter)
    return encoding
  }

  private var codeUnitSize: Int {
    if name.hasPrefix("utf-32") { return 4 }
    return name.hasPrefix("utf-16") ? 2 : 1
  }

  private func openConverter() -> iconv_t? {
    let converter = iconv_open("UTF-8", name)
    return Int(bitPattern: converter) == -1 ? nil : converter
  }
}
