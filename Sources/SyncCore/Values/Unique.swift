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
