extension Sequence {
  /// The first element for each key, in their order.
  @inlinable package func unique<Key: Hashable>(by key: (Element) -> Key) -> [Element] {
    var seen = Set<Key>()
    return filter { seen.insert(key($0)).inserted }
  }

  /// The fewest elements from the start whose sizes add up to `total`, or else all.
  package func prefix(covering total: Int, by size: (Element) -> Int) -> [Element] {
    var missing = total
    return prefix { element in
      defer { missing -= size(element) }
      return missing > 0
    }
  }
}

extension Sequence where Element: Hashable {
  @inlinable package func unique() -> [Element] {
    var seen = Set<Element>(minimumCapacity: underestimatedCount)
    return filter { seen.insert($0).inserted }
  }
}

extension Range<Int> {
  /// The first number for which `isPast` holds, or else the end. It has to hold for all later ones.
  @inlinable package func boundary(where isPast: (Int) -> Bool) -> Int {
    var (low, high) = (lowerBound, upperBound)
    while low < high {
      let middle = low + (high - low) / 2
      if isPast(middle) { high = middle } else { low = middle + 1 }
    }
    return low
  }
}

extension [Int] {
  /// The numbers as ranges with no gaps. Row keys mostly form long ones, and one statement can
  /// serve each. None is longer than 1,000, since SQLite keeps a copy of all that a statement
  /// changes.
  package var runs: [ClosedRange<Int>] {
    let lengthLimit = 1000
    var runs: [ClosedRange<Int>] = []
    for number in sorted() {
      if let last = runs.last, number - 1 <= last.upperBound, last.count < lengthLimit {
        runs[runs.count - 1] = last.lowerBound...number
      } else {
        runs.append(number...number)
      }
    }
    return runs
  }
}
