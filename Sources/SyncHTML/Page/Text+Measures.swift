import SyncCore

// Measures of UTF-8 text that hold in any language.
extension ArraySlice<UInt8> {
  /// The characters other than white space. One of Chinese, Japanese or Korean says about as much
  /// as three letters, and counts so.
  var readingLength: Int {
    let noBreakSpace: UInt8 = 0xA0
    var length = 0
    var previous: UInt8 = 0
    for byte in self {
      if previous == .latin1Lead, byte == noBreakSpace {
        length -= 1
      } else if !byte.isBlank, !UTF8.isContinuation(byte) {
        length += byte.startsIdeograph || byte.startsHangul ? 3 : 1
      }
      previous = byte
    }
    return length
  }

  /// Whether its last character, but for quotes and brackets, ends a sentence or leads on.
  var endsSentence: Bool {
    let longestEnding = 12
    let ending = String(utf8: trimmedAtEnd.suffix(longestEnding)).unicodeScalars
    let last = ending.last { scalar in
      !scalar.properties.isWhitespace && !scalar.properties.isQuotationMark && scalar != ")"
    }
    guard let last else { return false }
    let hasNoFullStop = ("\u{E00}"..."\u{EFF}").contains(last)  // Thai and Lao
    return last.properties.isTerminalPunctuation || last == "…" || hasNoFullStop
  }
}

extension String {
  /// The runs between white space. In Chinese and Japanese, which have none, each character counts.
  var wordCount: Int {
    var count = 0
    var isInWord = false
    for byte in utf8 where !UTF8.isContinuation(byte) {
      let isLetter = !byte.isBlank && !byte.startsIdeograph
      if byte.startsIdeograph || (isLetter && !isInWord) { count += 1 }
      isInWord = isLetter
    }
    return count
  }
}

extension UInt8 {
  /// U+3000 to U+9FFF, which has the kana too.
  fileprivate var startsIdeograph: Bool { (0xE3...0xE9).contains(self) }
  /// U+A000 to U+DFFF.
  fileprivate var startsHangul: Bool { (0xEA...0xED).contains(self) }
}
