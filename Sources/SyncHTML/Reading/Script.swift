import SyncCore

/// Text above or below the line, written so that it does not run into what it stands beside.
enum Script {
  case raised, lowered

  /// A longer text is small print, and no exponent.
  static let longest = 80

  private static let numerals = Array("0123456789+-−=()")
  private static let raisedNumerals = Array("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
  private static let loweredNumerals = Array("₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
  /// Of ordinals and abbreviations.
  private static let endings = Set("st nd rd th er re ème me mes lle º ª".words)

  /// As in `⁶`, `^n` or `^(n+1)`. A sign such as `™`, a footnote's `[1]` and the end of `1st` stay.
  func written(_ text: String) -> String {
    let forms = self == .raised ? Self.raisedNumerals : Self.loweredNumerals
    let numerals = text.compactMap { Self.numerals.firstIndex(of: $0) }
    if numerals.count == text.count { return String(numerals.map { forms[$0] }) }
    let standsApart = text.hasPrefix("[") || !text.contains { $0.isLetter || $0.isNumber }
    if standsApart || Self.endings.contains(text.lowercased()) { return text }
    // It reads well as an exponent, and as the end of a French ordinal.
    if self == .raised, text == "e" { return "ᵉ" }
    return (self == .raised ? "^" : "_") + text.asOneTerm
  }
}

extension String {
  /// In brackets, unless it is one number or one name.
  var asOneTerm: String {
    let isNumber = allSatisfy { $0.isNumber || $0 == "." || $0 == "," }
    return count == 1 || isNumber || allSatisfy(\.isLetter) ? self : "(\(self))"
  }
}
