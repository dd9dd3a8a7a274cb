import SyncCore

/// Lays out plain text. White space is written only once more text follows it.
struct TextWriter {
  static let breaksBetweenParagraphs = 2

  private(set) var bytes: [UInt8] = []
  private var pendingBreaks = 0
  private var hasPendingSpace = false

  /// Nil if there is nothing to read.
  var text: String? { String(utf8: bytes[...].trimmedAtEnd).nonEmpty }

  mutating func addSpace() { hasPendingSpace = true }

  mutating func addBreak() { pendingBreaks = min(pendingBreaks + 1, Self.breaksBetweenParagraphs) }

  mutating func ensureBreaks(_ count: Int) { pendingBreaks = max(pendingBreaks, count) }

  mutating func replace(from index: Int, with text: ArraySlice<UInt8>) {
    bytes.replaceSubrange(index..., with: text)
  }

  mutating func write(_ text: [UInt8], in range: Range<Int>? = nil, keepsWhiteSpace: Bool) {
    let end = range?.upperBound ?? text.count
    var index = range?.lowerBound ?? 0
    while index < end {
      if text[index].isBlank, !keepsWhiteSpace {
        hasPendingSpace = true
        index += 1
        continue
      }
      if hasPendingSpace || pendingBreaks > 0 { writePendingWhiteSpace() }
      if text[index] == .latin1Lead, index + 1 < end {
        bytes += Windows1252.character(for: Unicode.Scalar(text[index + 1])).utf8
        index += 2
        continue
      }
      let run = Self.plainRun(in: text, within: index..<end)
      bytes += text[run]
      index = run.upperBound
    }
  }

  /// What can be copied as it is: words, with single spaces between them.
  private static func plainRun(in text: [UInt8], within range: Range<Int>) -> Range<Int> {
    let end = range.dropFirst().first { index in
      let byte = text[index]
      if byte > UInt8(ascii: " ") { return byte == .latin1Lead }
      return byte != " " || index + 1 == range.upperBound || text[index + 1].isBlank
    }
    return range.lowerBound..<(end ?? range.upperBound)
  }

  private mutating func writePendingWhiteSpace() {
    if pendingBreaks > 0 {
      while bytes.last?.isBlank == true { bytes.removeLast() }
      for _ in 0..<pendingBreaks where !bytes.isEmpty { bytes.append(UInt8(ascii: "\n")) }
    } else if !bytes.isEmpty {
      bytes.append(UInt8(ascii: " "))
    }
    pendingBreaks = 0
    hasPendingSpace = false
  }
}
