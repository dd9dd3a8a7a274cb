extension Sequence {
  /// The first element for each key, in their order.
  package func unique(by key: (Element) -> some Hashable) -> [Element] {
    var seen = Set<AnyHashable>()
    return filter { seen.insert(key($0)).inserted }
  }
}

extension Sequence where Element: Hashable {
  @inlinable package func unique() -> [Element] {
    var seen = Set<Element>(minimumCapacity: underestimatedCount)
    return filter { seen.insert($0).inserted }
  }
}

extension [Int] {
  /// The numbers as ranges with no gaps. Row keys mostly form long ones, and one statement can
  /// serve each.
  package var runs: [ClosedRange<Int>] {
    var runs: [ClosedRange<Int>] = []
    for number in sorted() {
      if let last = runs.last, number - 1 <= last.upperBound {
        runs[runs.count - 1] = last.lowerBound...number
      } else {
        runs.append(number...number)
      }
    }
    return runs
  }
}
