extension Int {
  /// As in `1 entry` or `2 entries`.
  package func counting(_ singular: String, _ plural: String? = nil) -> String {
    let plural = plural ?? singular + "s"
    let noun = self == 1 ? singular : plural
    return "\(self) \(noun)"
  }
}
