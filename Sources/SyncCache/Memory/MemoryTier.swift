import FoundationEssentials

/// The most recently used values that were read from one state of the file.
struct MemoryTier {
  enum Key: Hashable {
    case page(list: String, number: Int?)
    case entry(EntryKey)
  }

  enum Value {
    case page(Page)
    case entry(EntryDetail)
  }

  private final class Slot {
    let value: Value
    let validUntil: Date
    let bytes: Int
    var lastUse: Int

    init(value: Value, bytes: Int, lastUse: Int) {
      self.value = value
      validUntil = value.validUntil
      self.bytes = bytes
      self.lastUse = lastUse
    }
  }

  let limits: MemoryLimits
  private(set) var usage = MemoryUsage()
  private var slots: [Key: Slot] = [:]
  private var version: FileVersion?
  private var useCount = 0

  init(limits: MemoryLimits) {
    self.limits = limits
  }

  var isEnabled: Bool { limits.count > 0 && limits.bytes > 0 }

  /// The value for `key`, unless it has expired or the file has changed since it was read.
  mutating func value(for key: Key, version: FileVersion, at now: Date) -> Value? {
    if version != self.version {
      removeAll()
      self.version = version
    }
    guard let slot = slots[key], now < slot.validUntil else {
      remove(key)
      usage.misses += 1
      return nil
    }
    useCount += 1
    usage.hits += 1
    slot.lastUse = useCount
    return slot.value
  }

  mutating func insert(_ value: Value, for key: Key) {
    let bytes = value.estimatedBytes
    guard bytes <= limits.bytes else { return }
    remove(key)
    useCount += 1
    slots[key] = Slot(value: value.markedAsFromMemory, bytes: bytes, lastUse: useCount)
    usage.count += 1
    usage.bytes += bytes
    while isOverLimit, let oldest = slots.min(by: { $0.value.lastUse < $1.value.lastUse }) {
      remove(oldest.key)
    }
  }

  mutating func removeAll() {
    slots = [:]
    usage.count = 0
    usage.bytes = 0
  }

  private var isOverLimit: Bool { usage.count > limits.count || usage.bytes > limits.bytes }

  private mutating func remove(_ key: Key) {
    guard let slot = slots.removeValue(forKey: key) else { return }
    usage.count -= 1
    usage.bytes -= slot.bytes
  }
}

extension MemoryTier.Value {
  fileprivate var validUntil: Date {
    switch self {
    case .page(let page): page.validUntil ?? .distantPast
    case .entry(let detail): detail.validUntil
    }
  }

  fileprivate var markedAsFromMemory: Self {
    switch self {
    case .page(var page):
      page.tier = .memory
      return .page(page)
    case .entry(var detail):
      detail.tier = .memory
      return .entry(detail)
    }
  }
}
