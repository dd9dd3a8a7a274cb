import FoundationEssentials
import SyncSQLite

/// Finds a page or an entry in memory, and else in the file.
struct Tiers {
  let file: ReadOnlyFile
  var memory: MemoryTier

  init(path: String, limits: MemoryLimits) {
    file = ReadOnlyFile(path: path)
    memory = MemoryTier(limits: limits)
  }

  mutating func page(of list: String, number: Int?, at now: Date) throws -> Page? {
    let found = try find(.page(list: list, number: number), at: now) { [file] connection in
      try connection.page(of: list, number: number, instance: file.instance, at: now)
        .map(MemoryTier.Value.page)
    }
    guard case .page(let page) = found else { return nil }
    return page
  }

  /// Part of a page is not remembered.
  func start(ofPageOf list: String, number: Int?, limit: Int, at now: Date) throws -> Page? {
    try file.read {
      try $0.page(of: list, number: number, limit: limit, instance: file.instance, at: now)
    }
  }

  mutating func entry(_ key: EntryKey, at now: Date) throws -> EntryDetail? {
    let found = try find(.entry(key), at: now) { connection in
      try connection.entryDetail(key, at: now).map(MemoryTier.Value.entry)
    }
    guard case .entry(let detail) = found else { return nil }
    return detail
  }

  /// These are never remembered, since each is read once.
  func arrivals(on list: String, after cursor: ArrivalCursor?, at now: Date) throws -> ArrivalBatch?
  {
    try file.read { try $0.arrivals(on: list, after: cursor, instance: file.instance, at: now) }
  }

  /// The version is taken before the read, so a commit in between costs only a later miss.
  private mutating func find(
    _ key: MemoryTier.Key, at now: Date, load: (Connection) throws -> MemoryTier.Value?
  ) throws -> MemoryTier.Value? {
    let file = file
    return try file.read { connection in
      guard memory.isEnabled else { return try load(connection) }
      let version = try file.version(through: connection)
      if let remembered = memory.value(for: key, version: version, at: now) { return remembered }
      guard let value = try load(connection) else { return nil }
      memory.insert(value, for: key)
      return value
    }
  }
}
