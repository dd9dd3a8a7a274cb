// The standard library has Unicode's decompositions, and shows them only to those who ask so.
@_spi(_Unicode) import Swift

/// What a character beyond ASCII is to the search index, and how it is spelled there.
enum Spelling {
  /// It makes no difference, like an accent or a soft hyphen.
  case ignored
  case separator
  /// A part of a word that reaches to the next separator.
  case letter(String)
  /// One of a script in which nothing shows where a word ends.
  case syllable(String)
  /// It belongs to the letter or the syllable before it, like a vowel sign.
  case mark(String)
  /// A word by itself, like an emoji or an exponent.
  case symbol(String)

  /// The index forgets a text only when it is given the same terms again. So what a later toolchain
  /// knows beyond this version of Unicode must make no difference.
  private static let lastUnicodeVersion = 15

  private static let scriptsWithoutSpaces: [ClosedRange<UInt32>] = [
    0x0E00...0x0EFF,  // Thai and Lao
    0x1000...0x109F,  // Myanmar
    0x1780...0x17FF,  // Khmer
    0x2E80...0x9FFF,  // Chinese and Japanese
    0x1100...0x115F, 0xAC00...0xD7A3,  // Korean, whose words have their particles attached
    0xF900...0xFAFF, 0x20000...0x3FFFF,  // Rarer Chinese characters
  ]
  /// Accents, and the vowel points that Hebrew and Arabic mostly go without.
  private static let optionalMarks: [ClosedRange<UInt32>] = [
    0x0300...0x08FF, 0x1AB0...0x1AFF, 0x1DC0...0x1DFF, 0x20D0...0x20FF, 0xFE20...0xFE2F,
  ]
  private static let laterLettersOfKoreanSyllables: ClosedRange<UInt32> = 0x1160...0x11FF
  /// Its `й` and `ї` are letters in their own right.
  private static let cyrillic: ClosedRange<UInt32> = 0x0400...0x04FF
  private static let arabicStretch: Unicode.Scalar = "\u{0640}"
  /// It parts the stem of a Persian word from its affixes.
  private static let nonJoiner: Unicode.Scalar = "\u{200C}"

  /// Other forms of a character, which no decomposition leads back to it.
  private static let usualForms: [Unicode.Scalar: Unicode.Scalar] = {
    let fullWidth = (0xFF01...0xFF5E).compactMap(Unicode.Scalar.init)
    let halfWidth = (0xFF66...0xFF9F).compactMap(Unicode.Scalar.init)
    let ascii = (0x21...0x7E).compactMap(Unicode.Scalar.init)
    let katakana =
      "ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン\u{3099}\u{309A}"
    let others = fullWidth + halfWidth + "₀₁₂₃₄₅₆₇₈₉łŁøØđĐħĦёЁᵉ♯".unicodeScalars
    let usual = ascii + katakana.unicodeScalars + "0123456789llooddhhееe#".unicodeScalars
    return Dictionary(zip(others, usual)) { first, _ in first }
  }()

  init(_ written: Unicode.Scalar) {
    let scalar = Self.usualForms[written] ?? written
    let properties = scalar.properties
    let isKnown = properties.age.map { $0.major <= Self.lastUnicodeVersion } ?? false
    if scalar.isASCII {
      self = .letter(String(scalar))
    } else if !isKnown || scalar == Self.nonJoiner {
      self = .separator
    } else if Self.isIgnored(scalar) {
      self = .ignored
    } else if properties.isEmojiPresentation || properties.generalCategory == .otherNumber {
      self = .symbol(String(scalar))
    } else if scalar.isMark || Self.laterLettersOfKoreanSyllables.contains(scalar.value) {
      self = .mark(Self.folded(scalar))
    } else if !properties.isAlphabetic, properties.generalCategory != .decimalNumber {
      self = .separator
    } else if Self.scriptsWithoutSpaces.contains(where: { $0.contains(scalar.value) }) {
      self = .syllable(Self.folded(scalar))
    } else {
      self = .letter(Self.folded(scalar))
    }
  }

  private static func isIgnored(_ scalar: Unicode.Scalar) -> Bool {
    if scalar.properties.isDefaultIgnorableCodePoint || scalar == arabicStretch { return true }
    return scalar.isMark && optionalMarks.contains { $0.contains(scalar.value) }
  }

  /// In lower case, and without accents. The way through upper case makes `ss` of `ß`.
  private static func folded(_ scalar: Unicode.Scalar) -> String {
    let lowercase = String(scalar).lowercased()
    if cyrillic.contains(scalar.value) { return lowercase }
    let parts = String.UnicodeScalarView(lowercase._nfd.filter { !isIgnored($0) })
    return String(parts).uppercased().lowercased()
  }
}

extension Unicode.Scalar {
  fileprivate var isMark: Bool {
    [.nonspacingMark, .spacingMark, .enclosingMark].contains(properties.generalCategory)
  }
}
