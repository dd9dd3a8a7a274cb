extension Duration {
  private static let units: [String: Double] = spellings([
    (0.001, "ms"), (1, " s sec secs second seconds"), (60, "m min mins minute minutes"),
    (3600, "h hr hrs hour hours"), (86400, "d day days"), (604_800, "w week weeks"),
  ])

  /// Reads `90`, `5m`, `1h30m` or `45 minutes`, up to a hundred years.
  package init?(parsing text: String) {
    guard let seconds = total(of: text, units: Self.units), seconds <= 100 * 365 * 86400 else {
      return nil
    }
    self = .seconds(seconds)
  }

  /// The two largest units, as in `1h30m`.
  package var brief: String {
    let total = Swift.max(wholeSeconds, 0)
    let parts = [
      (total / 86400, "d"), (total / 3600 % 24, "h"), (total / 60 % 60, "m"), (total % 60, "s"),
    ]
    let shown = parts.drop { $0.0 == 0 }.prefix(2).filter { $0.0 > 0 }
    return shown.isEmpty ? "0s" : shown.map { "\($0)\($1)" }.joined()
  }
}

/// Sizes as people write them. KB, MB and GB are decimal; KiB, MiB and GiB are binary.
package enum ByteCount {
  private static let units: [String: Double] = spellings([
    (1, " b byte bytes"), (1e3, "k kb"), (1e6, "m mb"), (1e9, "g gb"), (1e12, "t tb"),
    (0x1p10, "kib"), (0x1p20, "mib"), (0x1p30, "gib"), (0x1p40, "tib"),
  ])

  package static func parse(_ text: String) -> Int? {
    total(of: text, units: units).flatMap { $0 <= 1e15 ? Int($0) : nil }
  }

  package static func brief(_ bytes: Int) -> String {
    for (size, unit) in [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "KB")] where bytes >= size
    {
      let tenths = bytes / (size / 10)
      return tenths % 10 == 0 || tenths >= 1000
        ? "\(tenths / 10) \(unit)" : "\(tenths / 10).\(tenths % 10) \(unit)"
    }
    return "\(bytes) B"
  }
}

extension Int {
  /// As in `1 entry` or `2 entries`.
  package func counting(_ singular: String, _ plural: String? = nil) -> String {
    "\(self) \(self == 1 ? singular : plural ?? singular + "s")"
  }
}

/// A leading blank stands for the unit of a bare number.
private func spellings(_ units: [(Double, String)]) -> [String: Double] {
  let pairs = units.flatMap { factor, names in
    names.split(separator: " ", omittingEmptySubsequences: false).map { (String($0), factor) }
  }
  return Dictionary(pairs) { first, _ in first }
}

/// Adds up pairs of a number and a unit. Only a lone number may go without its unit.
private func total(of text: String, units: [String: Double]) -> Double? {
  var rest = Array(text.lowercased().utf8)[...]
  func take(while predicate: (UInt8) -> Bool) -> String {
    let taken = rest.prefix(while: predicate)
    rest = rest.dropFirst(taken.count).drop(while: \.isBlank)
    return String(utf8: taken)
  }
  rest = rest.drop(while: \.isBlank)
  var sum: Double?
  while !rest.isEmpty {
    guard let number = Double(take { $0.isDigit || $0 == "." }) else { return nil }
    let unit = take(while: \.isLetter)
    guard let factor = units[unit], !unit.isEmpty || (sum == nil && rest.isEmpty) else {
      return nil
    }
    sum = (sum ?? 0) + number * factor
  }
  return sum
}
