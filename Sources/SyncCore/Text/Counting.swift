extension Int {
  /// As in `1 entry` or `2 entries`.
  package func counting(_ singular: String, _ plural: String? = nil) -> String {
    let plural = plural ?? singular + "s"
    let noun = self == 1 ? singular : plural
    return "\(self) \(noun)"
  }
}

extension Double {
  /// As in `85%`, for a share from 0 to 1.
  package var percentage: String { "\(Int(clamping: (self * 100).rounded()))%" }
}

extension [String] {
  /// As in `a, b`, or `a, b, c and 14 more`.
  package var enumeration: String {
    let namedCount = 3
    guard count > namedCount + 1 else { return joined(separator: ", ") }
    return "\(prefix(namedCount).joined(separator: ", ")) and \(count - namedCount) more"
  }
}
