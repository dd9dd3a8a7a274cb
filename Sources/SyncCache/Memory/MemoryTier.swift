/// How much a reader keeps in memory.
public struct MemoryLimits: Sendable, Hashable {
  /// The most values. A list, a page and an entry each count as one.
  public var count: Int
  /// The most bytes, by an estimate of the values' size.
  public var bytes: Int

  /// A limit of zero turns the memory tier off.
  public init(count: Int = 100, bytes: Int = 50_000_000) {
    (self.count, self.bytes) = (count, bytes)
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

/// The least recently used values that were read from one state of the file.
struct MemoryTier {
  enum Key: Hashable {
    case page(list: String, number: Int?)
    case entry(EntryKey)
  }

  enum Value {
    case page(Page)
    case entry(EntryDetail)
  }

  let limits: MemoryLimits
  private(set) var usage = MemoryUsage()
  private var slots: [Key: (value: Value, bytes: Int, lastUse: Int)] = [:]
  private var version = (opening: 0, data: 0)
  private var uses = 0

  init(limits: MemoryLimits) { self.limits = limits }

  var isEnabled: Bool { limits.count > 0 && limits.bytes > 0 }

  /// The value for `key`, if the file is still at the version that it was read from and `isValid` agrees.
  mutating func value(for key: Key, version: (Int, Int), isValid: (Value) -> Bool) -> Value? {
    if version != self.version {
      removeAll()
      self.version = version
    }
    guard let index = slots.index(forKey: key), isValid(slots.values[index].value) else {
      remove(key)
      usage.misses += 1
      return nil
    }
    uses += 1
    usage.hits += 1
    slots.values[index].lastUse = uses
    return slots.values[index].value
  }

  mutating func insert(_ value: Value, for key: Key) {
    let bytes = value.estimatedBytes
    guard bytes <= limits.bytes else { return }
    remove(key)
    uses += 1
    slots[key] = (value, bytes, uses)
    usage.count += 1
    usage.bytes += bytes
    while usage.count > limits.count || usage.bytes > limits.bytes,
      let oldest = slots.min(by: { $0.value.lastUse < $1.value.lastUse })
    {
      remove(oldest.key)
    }
  }

  mutating func removeAll() { (slots, usage.count, usage.bytes) = ([:], 0, 0) }

  private mutating func remove(_ key: Key) {
    guard let slot = slots.removeValue(forKey: key) else { return }
    usage.count -= 1
    usage.bytes -= slot.bytes
  }
}

extension MemoryTier.Value {
  fileprivate var estimatedBytes: Int {
    switch self {
    case .page(let page): page.entries.reduce(MemoryLayout<Page>.stride) { $0 + size(of: $1) }
    case .entry(let detail):
      (detail.thread?.comments ?? []).reduce(size(of: detail.entry)) {
        $0 + MemoryLayout<Comment>.stride + size(of: $1.text) + size(of: $1.html)
      }
    }
  }

  private func size(of entry: Entry) -> Int {
    let short =
      size(of: entry.id) + size(of: entry.title) + size(of: entry.url) + size(of: entry.author)
    let long =
      size(of: entry.imageURL) + size(of: entry.details) + size(of: entry.text)
      + size(of: entry.html)
    return MemoryLayout<Entry>.stride + short + long
  }

  /// A string of up to 15 bytes is stored inline, and a longer one on the heap behind a header.
  private func size(of text: String?) -> Int {
    text.map { $0.utf8.count > 15 ? $0.utf8.count + 48 : 0 } ?? 0
  }
}
