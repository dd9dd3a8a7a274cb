import FoundationEssentials

/// The optimistic edits of one reader, laid over what it reads.
struct Edits {
  struct Edit {
    let id: Int
    /// The checksum of the stored entry that was edited.
    let base: Int
    let change: @Sendable (inout Entry) -> Void
    /// When the app's own call succeeded.
    var confirmedAt: Date?
  }

  private static let entryLimit = 10_000
  private var edits: [EntryKey: [Edit]] = [:]
  private var lastID = 0

  var isEmpty: Bool { edits.isEmpty }

  mutating func add(_ change: @escaping @Sendable (inout Entry) -> Void, to stored: Entry) -> Int {
    if edits.count >= Self.entryLimit,
      let oldest = edits.min(by: { $0.value.last?.id ?? 0 < $1.value.last?.id ?? 0 })
    {
      edits[oldest.key] = nil
    }
    lastID += 1
    edits[stored.key, default: []].append(Edit(id: lastID, base: stored.checksum, change: change))
    return lastID
  }

  mutating func confirm(_ id: Int, of key: EntryKey, at now: Date) {
    if let index = edits[key]?.firstIndex(where: { $0.id == id }) {
      edits[key]?[index].confirmedAt = now
    }
  }

  mutating func revert(_ id: Int, of key: EntryKey) { keep(for: key) { $0.id != id } }

  /// The edits that still apply. One gives way when the worker stores other content, or confirms the same content
  /// after the app's call has ended.
  mutating func edits(for stored: Entry) -> [Edit] {
    guard edits[stored.key] != nil else { return [] }
    let checksum = stored.checksum
    keep(for: stored.key) {
      $0.base == checksum && stored.refreshedAt <= $0.confirmedAt ?? .distantFuture
    }
    return edits[stored.key] ?? []
  }

  private mutating func keep(for key: EntryKey, where isKept: (Edit) -> Bool) {
    let kept = edits[key]?.filter(isKept) ?? []
    edits[key] = kept.isEmpty ? nil : kept
  }
}

extension Entry {
  var key: EntryKey { EntryKey(source: source, id: id) }
}
