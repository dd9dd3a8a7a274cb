/// How much a reader keeps in memory.
public struct MemoryLimits: Sendable, Hashable {
  /// The most values. A list, a page and an entry each count as one.
  public var count: Int
  /// The most bytes, by an estimate of the values' size.
  public var bytes: Int

  /// A limit of zero turns the memory tier off.
  public init(count: Int = 100, bytes: Int = 50_000_000) {
    self.count = count
    self.bytes = bytes
  }
}

/// What a reader keeps in memory, and how often that has served.
public struct MemoryUsage: Sendable, Hashable {
  /// The number of values.
  public internal(set) var count: Int = 0
  /// Their estimated size.
  public internal(set) var bytes: Int = 0
  /// Reads that memory has answered.
  public internal(set) var hits: Int = 0
  /// Reads that went to the file.
  public internal(set) var misses: Int = 0

  /// From 0 to 1; nil before the first read.
  public var hitRate: Double? { rate(hits, against: misses) }
}
