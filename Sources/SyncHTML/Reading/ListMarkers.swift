/// The bullets and numbers of the lists that are open.
struct ListMarkers {
  private struct Count {
    var next: Int
    let step: Int
  }

  /// No list is nested deeper, unless its end tags are missing.
  static let depthLimit = 20

  /// Nil for a list without numbers.
  private var counts: [Count?] = []

  mutating func startList() { counts.append(nil) }

  /// `tags` is at the list's start tag.
  mutating func startNumberedList(at tags: HTMLTokenizer) {
    let isReversed = tags.rawValue(of: "reversed") != nil && counts.count < Self.depthLimit
    let start = Self.number(tags["start"]) ?? (isReversed ? Self.itemCount(ofListAt: tags) : 1)
    counts.append(Count(next: start, step: isReversed ? -1 : 1))
  }

  mutating func endList() { _ = counts.popLast() }

  /// `value` is the item's attribute of that name.
  mutating func takeMarker(value: String?) -> String {
    guard var count = counts.last ?? nil else { return "- " }
    let number = Self.number(value) ?? count.next
    count.next = number + count.step
    counts[counts.count - 1] = count
    return "\(number). "
  }

  private static func number(_ text: String?) -> Int? { text.flatMap { Int32($0) }.map(Int.init) }

  private static func itemCount(ofListAt tags: HTMLTokenizer) -> Int {
    var tags = tags
    var depth = 1
    var count = 0
    while depth > 0, let token = tags.next() {
      switch token {
      case .start(.list, _), .start(.numberedList, _): depth += 1
      case .end(.list), .end(.numberedList): depth -= 1
      case .start(.listItem, _) where depth == 1: count += 1
      default: break
      }
    }
    return count
  }
}
