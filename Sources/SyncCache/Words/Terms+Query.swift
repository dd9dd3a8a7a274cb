import SyncCore

extension Terms {
  private static let wordLimit = 64

  /// FTS5's query for the documents that have all of some words. Nil if there is no word among them.
  package mutating func query(for words: String) -> String? {
    let runs = words.unicodeScalars.split { $0 <= " " || $0 == "\"" || $0.properties.isWhitespace }
    let conditions = runs.map(String.init).unique(by: \.asciiLowercased).prefix(Self.wordLimit)
      .compactMap { condition(for: $0) }
    return conditions.joined(separator: " AND ").nonEmpty
  }

  /// Case makes no difference to a query, though it does to the terms of `ASP.NET`.
  private mutating func condition(for word: String) -> String? {
    let lowercase = word.asciiLowercased
    let spellings = [lowercase, lowercase.replacing(".net", with: ".NET")].unique()
    let phrases = spellings.compactMap { phrase(for: $0)?.asciiLowercased }.unique()
    return phrases.isEmpty ? nil : "(\(phrases.joined(separator: " OR ")))"
  }

  /// A quoted string, in which FTS5 sees no syntax.
  private mutating func phrase(for word: String) -> String? {
    var word = word
    let prepared = word.withUTF8 { prepare($0) }
    var terms = prepared.split { !$0.isPartOfTerm }.map { String(utf8: $0) }
    guard !terms.isEmpty else { return nil }
    // In a text, more syllables may follow the last. A pair has it already, unless it is alone.
    let endsInPair = terms.dropLast().last?.syllableAfterFirst?.isEmpty == false
    if endsInPair { terms.removeLast() }
    let isPrefix = terms.last?.syllableAfterFirst == ""
    return "\"\(terms.joined(separator: " "))\"" + (isPrefix ? "*" : "")
  }
}

extension String {
  /// For a term of syllables: the second, or an empty string at the end of their run.
  fileprivate var syllableAfterFirst: String? {
    let bytes = ArraySlice(utf8)
    guard bytes.offset(of: Terms.endOfSyllable) != nil else { return nil }
    return String(utf8: bytes.after(Terms.endOfSyllable))
  }
}
