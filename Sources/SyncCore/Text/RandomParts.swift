/// The long random-looking parts of a URL's path and query. A private feed has its token there,
/// under no name that would give it away.
///
/// Each is shown as `REDACTED-` and a short checksum. So URLs that differ only in such a part stay
/// apart, and a reader can find one by its full text. Ids are made of this, so the rule never changes.
package enum RandomParts {
  private typealias Bytes = ArraySlice<UInt8>

  private enum Kind { case digit, small, capital, separator }

  package static let blank = "REDACTED"
  private static let labelStart = blank + "-"
  private static let shortestLength = 16
  /// A shorter number is a time or an id.
  private static let shortestNumberLength = 21
  private static let longestChecksumLength = 12
  /// Random text has a trait that words lack in about every second character.
  private static let charactersPerOddity = 4
  /// Enough at any length for text in one case that has digits, since words are not run together so.
  private static let odditiesOfPlainToken = 5
  /// The starts of the ids of YouTube's channels and playlists, with their lengths.
  private static let publicIDs: [(start: String, lengths: [Int])] = [
    ("UC", [24]), ("UU", [24, 26]), ("FL", [24]), ("PL", [18, 34]), ("OLAK5uy_", [41]),
  ]

  package static func all(inURL url: String) -> [String] {
    guard hasLongRun(url) else { return [] }
    let bytes = Array(url.utf8)
    return parts(in: afterHost(bytes)).map { String(utf8: $0) }
  }

  package static func hiding(inURL url: String) -> String {
    guard hasLongRun(url) else { return url }
    let bytes = Array(url.utf8)
    let parts = parts(in: afterHost(bytes))
    guard !parts.isEmpty else { return url }
    var hidden: [UInt8] = []
    var position = 0
    for part in parts {
      hidden += bytes[position..<part.startIndex]
      hidden += label(of: String(utf8: part)).utf8
      position = part.endIndex
    }
    return String(utf8: hidden + bytes[position...])
  }

  /// The checksum has at most half of the part's digits, so that the rest cannot be worked out.
  package static func label(of part: String) -> String {
    labelStart + Checksum(part).hex.suffix(min(part.utf8.count / 2, longestChecksumLength))
  }

  /// For the id of a post, which must neither show its feed's token nor change with it. A relative
  /// link has the token's label.
  package static func blanking(_ parts: [String], in id: String) -> String {
    parts.reduce(id) { $0.replacing(label(of: $1), with: blank).replacing($1, with: blank) }
  }

  /// Each request asks several times, and most URLs have nothing that is long enough.
  private static func hasLongRun(_ url: String) -> Bool {
    var length = 0
    return url.containsByte { byte in
      length = byte == "/" || byte == "." || byte == ":" ? 0 : length + 1
      return length >= shortestLength
    }
  }

  private static func afterHost(_ url: [UInt8]) -> Bytes {
    url[...].after("://").from("/")
  }

  /// A run is what base64 can hold, in either alphabet. Any other escape ends one.
  private static func parts(in bytes: Bytes) -> [Bytes] {
    var parts: [Bytes] = []
    var rest = bytes
    while rest.count >= shortestLength {
      let run = run(startingAt: rest)
      if run.count >= shortestLength { parts += Self.parts(ofRun: run) }
      rest = rest.dropFirst(run.count)
      rest = rest.dropFirst(rest.first == UInt8(ascii: "%") ? 3 : 1)
    }
    return parts
  }

  private static func run(startingAt bytes: Bytes) -> Bytes {
    var end = bytes.startIndex
    while end < bytes.endIndex {
      if bytes[end].isLetter || bytes[end].isDigit || bytes[end].isOne(of: "-_+") {
        end += 1
      } else if bytes[end] == "%", isBase64Sign(escaped: bytes[end...].prefix(3)) {
        end += 3
      } else {
        break
      }
    }
    return bytes[..<end]
  }

  private static func isBase64Sign(escaped: Bytes) -> Bool {
    ["%2b", "%2f"].contains { escaped.elementsEqual($0.utf8) { $0.lowercased == $1 } }
  }

  /// In one case, hyphens part the words of a slug. In both, they may be a token's own.
  private static func parts(ofRun run: Bytes) -> [Bytes] {
    if isPublicID(run) { return [] }
    // What is hidden already stays as it is.
    if let offset = run.offset(of: labelStart) { return parts(in: run.prefix(offset)) }
    let kinds = Set(run.map(kind(of:)))
    let hasBothCases = kinds.isSuperset(of: [.small, .capital])
    if hasUUID(run) || (hasBothCases && looksRandom(run)) { return [run] }
    return run.split { $0.isOne(of: "-_+") }.filter {
      $0.count >= shortestLength && looksRandom($0)
    }
  }

  private static func isPublicID(_ run: Bytes) -> Bool {
    publicIDs.contains { run.starts(with: $0.start.utf8) && $0.lengths.contains(run.count) }
  }

  private static func hasUUID(_ run: Bytes) -> Bool {
    let groups = run.split { $0.isOne(of: "-_") }.map { $0.allSatisfy(isHex) ? $0.count : 0 }
    return groups.indices.contains { groups[$0...].starts(with: [8, 4, 4, 4, 12]) }
  }

  private static func looksRandom(_ text: Bytes) -> Bool {
    if text.allSatisfy(\.isDigit) { return text.count >= shortestNumberLength }
    if text.allSatisfy(isHex) { return true }
    let oddityCount = oddityCount(in: text)
    let kinds = Set(text.map(kind(of:)))
    let isPlain = kinds == [.digit, .small] || kinds == [.digit, .capital]
    return oddityCount * charactersPerOddity >= text.count
      || (isPlain && oddityCount >= odditiesOfPlainToken)
  }

  /// Counts what is rare within words: a change between digits, small letters and capitals, a
  /// seldom used letter, and a fourth consonant in a row.
  private static func oddityCount(in text: Bytes) -> Int {
    var count = 0
    var previous = Kind.separator
    var capitalsInRow = 0
    var consonantsInRow = 0
    for byte in text {
      let kind = kind(of: byte)
      let goesOnWord = capitalsInRow == 1 && kind == .small
      let isChange = kind != previous && kind != .separator && previous != .separator
      if isChange, !goesOnWord { count += 1 }
      if byte.lowercased.isOne(of: "jqxz") { count += 1 }
      let isConsonant = byte.isLetter && !byte.lowercased.isOne(of: "aeiouy")
      consonantsInRow = isConsonant ? consonantsInRow + 1 : 0
      if consonantsInRow > 3 { count += 1 }
      capitalsInRow = kind == .capital ? capitalsInRow + 1 : 0
      previous = kind
    }
    return count
  }

  private static func kind(of byte: UInt8) -> Kind {
    if byte.isDigit { return .digit }
    guard byte.isLetter else { return .separator }
    return byte == byte.lowercased ? .small : .capital
  }

  private static func isHex(_ byte: UInt8) -> Bool {
    byte.isDigit || byte.lowercased.isOne(of: "abcdef")
  }
}
