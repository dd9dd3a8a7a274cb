/// Reads amounts as people write them, such as `1h30m` or `1.5 GiB`.
enum Quantity {
  struct Unit {
    /// In the base unit: seconds, or bytes.
    let size: Double
    let spellings: [String]
  }

  /// Adds up pairs of a number and a unit. Only a lone number may go without its unit.
  static func parse(_ text: String, units: [Unit]) -> Double? {
    var rest = Array(text.lowercased().utf8).drop(while: \.isBlank)
    guard !rest.isEmpty else { return nil }

    var sum = 0.0
    var isFirst = true
    while !rest.isEmpty {
      let digits = takeToken(from: &rest) { $0.isDigit || $0 == "." }
      guard let number = Double(digits) else { return nil }
      let isLoneNumber = isFirst && rest.isEmpty
      if isLoneNumber { return number }

      let spelling = takeToken(from: &rest, while: \.isLetter)
      guard let unit = units.first(where: { $0.spellings.contains(spelling) }) else { return nil }
      sum += number * unit.size
      isFirst = false
    }
    return sum
  }

  /// Also steps over the blanks that follow the token.
  private static func takeToken(
    from rest: inout ArraySlice<UInt8>,
    while belongs: (UInt8) -> Bool
  ) -> String {
    let token = rest.prefix(while: belongs)
    rest = rest.dropFirst(token.count).drop(while: \.isBlank)
    return String(utf8: token)
  }
}
