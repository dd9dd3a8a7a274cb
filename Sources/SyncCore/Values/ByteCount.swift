/// Sizes as people write them. KB, MB and GB are decimal; KiB, MiB and GiB are binary.
package enum ByteCount {
  private static let kilobyte = 1000
  private static let megabyte = 1000 * kilobyte
  private static let gigabyte = 1000 * megabyte
  private static let largestParsed = 1e15

  private static let units = [
    Quantity.Unit(size: 1, spellings: ["b", "byte", "bytes"]),
    Quantity.Unit(size: 1e3, spellings: ["k", "kb"]),
    Quantity.Unit(size: 1e6, spellings: ["m", "mb"]),
    Quantity.Unit(size: 1e9, spellings: ["g", "gb"]),
    Quantity.Unit(size: 1e12, spellings: ["t", "tb"]),
    Quantity.Unit(size: Double(1 << 10), spellings: ["kib"]),
    Quantity.Unit(size: Double(1 << 20), spellings: ["mib"]),
    Quantity.Unit(size: Double(1 << 30), spellings: ["gib"]),
    Quantity.Unit(size: Double(1 << 40), spellings: ["tib"]),
  ]

  package static func parse(_ text: String) -> Int? {
    guard let bytes = Quantity.parse(text, units: units), bytes <= largestParsed else { return nil }
    return Int(bytes)
  }

  /// As in `512 B`, `1.5 MB` or `150 MB`.
  package static func brief(_ bytes: Int) -> String {
    switch bytes {
    case gigabyte...: "\(number(bytes, in: gigabyte)) GB"
    case megabyte...: "\(number(bytes, in: megabyte)) MB"
    case kilobyte...: "\(number(bytes, in: kilobyte)) KB"
    default: "\(bytes) B"
    }
  }

  private static func number(_ bytes: Int, in unit: Int) -> String {
    let whole = bytes / unit
    let tenths = bytes % unit * 10 / unit
    let showsTenths = tenths > 0 && whole < 100
    return showsTenths ? "\(whole).\(tenths)" : "\(whole)"
  }
}
