import SyncCore

/// Turns a text into the terms of the search index, and a query into the same ones.
///
/// The index has SQLite's `ascii` tokenizer, so that any SQLite can read it. That splits at ASCII
/// signs and blanks, and ignores the case of ASCII letters. All else is decided here, and is stored:
/// after a change, the index has to be made anew.
package struct Terms {
  /// Follows each syllable. A run of them gives a term for each pair and one for its end, so that any
  /// part of it is found as a phrase: `図書館` gives `図·書 書·館 館·`.
  static let endOfSyllable = "·"

  /// A power of two that holds any one alphabet.
  private static let memorySize = 1024

  /// Unicode's tables are slow to ask. Each scalar has one place here, which it shares with others.
  private var recent = [(scalar: Unicode.Scalar, spelling: Spelling)](
    repeating: (" ", .separator), count: memorySize)
  private var text: [UInt8] = []
  private var syllables: [String] = []

  package init() {}

  /// Takes UTF-8, which may be cut off, and returns what the tokenizer is to be given.
  package mutating func prepare(_ written: UnsafeBufferPointer<UInt8>) -> [UInt8] {
    text.removeAll(keepingCapacity: true)
    var rest = written[...]
    while !rest.isEmpty {
      let ascii = rest.prefix(while: UTF8.isASCII)
      if !ascii.isEmpty { add(UnsafeBufferPointer(rebasing: ascii)) }
      rest = rest[ascii.endIndex...]
      if !rest.isEmpty { add(spelling(of: rest.takeScalar())) }
    }
    endSyllables()
    return text.withUnsafeBufferPointer(SignedNames.marking)
  }

  private mutating func spelling(of scalar: Unicode.Scalar) -> Spelling {
    let place = Int(scalar.value) % Self.memorySize
    if recent[place].scalar != scalar { recent[place] = (scalar, Spelling(scalar)) }
    return recent[place].spelling
  }

  private mutating func add(_ spelling: Spelling) {
    switch spelling {
    case .ignored: break
    case .separator: add(" ".utf8)
    case .symbol(let symbol): add(" \(symbol) ".utf8)
    case .syllable(let syllable): syllables.append(syllable)
    case .mark(let mark) where !syllables.isEmpty: syllables[syllables.count - 1] += mark
    case .mark(let part), .letter(let part): add(part.utf8)
    }
  }

  private mutating func add(_ bytes: some Sequence<UInt8>) {
    endSyllables()
    text += bytes
  }

  private mutating func endSyllables() {
    guard !syllables.isEmpty else { return }
    for (index, syllable) in syllables.enumerated() {
      if index > 0 { text += syllable.utf8 }
      text.append(UInt8(ascii: " "))
      text += syllable.utf8
      text += Self.endOfSyllable.utf8
    }
    text.append(UInt8(ascii: " "))
    syllables.removeAll(keepingCapacity: true)
  }
}

extension UInt8 {
  /// Whether the tokenizer takes it for a part of a term.
  var isPartOfTerm: Bool { isLetter || isDigit || !UTF8.isASCII(self) }
}
