import FoundationEssentials

/// Tells one time that the origin has confirmed an entry from the next.
struct Confirmation: Equatable {
  let refreshedAt: Date
  /// Differs also within one second.
  let fetchNumber: Int
}

/// The optimistic edits of one reader, laid over what it reads.
struct Edits {
  struct Edit {
    enum Stage {
      /// The app's own call is under way.
      case pending
      /// The call has succeeded, at a time when this was the entry's latest confirmation.
      case settled(after: Confirmation?)
    }

    let id: Int
    /// The checksum of the stored entry that was edited.
    let baseChecksum: Int
    let change: @Sendable (inout Entry) -> Void
    var stage = Stage.pending

    /// An edit gives way when the worker stores other content, or confirms the same content after
    /// the app's call has ended.
    func holds(overChecksum checksum: Int, confirmedBy latest: Confirmation?) -> Bool {
      guard checksum == baseChecksum else { return false }
      switch stage {
      case .pending: return true
      case .settled(let confirmation): return confirmation == latest
      }
    }
  }

  private static let entryLimit = 10_000

  private var edits: [EntryKey: [Edit]] = [:]
  private var lastID = 0

  mutating func add(_ change: @escaping @Sendable (inout Entry) -> Void, to stored: Entry) -> Int {
    if edits.count >= Self.entryLimit { forgetLeastRecentlyEdited() }
    lastID += 1
    let edit = Edit(id: lastID, baseChecksum: stored.checksum, change: change)
    edits[stored.key, default: []].append(edit)
    return edit.id
  }

  mutating func settle(_ id: Int, of key: EntryKey, after confirmation: Confirmation?) {
    guard let index = edits[key]?.firstIndex(where: { $0.id == id }) else { return }
    edits[key]?[index].stage = .settled(after: confirmation)
  }

  mutating func revert(_ id: Int, of key: EntryKey) {
    keep(for: key) { $0.id != id }
  }

  func editedKeys(among entries: [Entry]) -> Set<EntryKey> {
    guard !edits.isEmpty else { return [] }
    return Set(entries.map(\.key).filter { edits[$0] != nil })
  }

  /// The edits that still hold. The others are forgotten.
  mutating func edits(for stored: Entry, confirmedBy latest: Confirmation?) -> [Edit] {
    let checksum = stored.checksum
    keep(for: stored.key) { $0.holds(overChecksum: checksum, confirmedBy: latest) }
    return edits[stored.key] ?? []
  }

  private mutating func keep(for key: EntryKey, where isKept: (Edit) -> Bool) {
    let kept = edits[key]?.filter(isKept) ?? []
    edits[key] = kept.isEmpty ? nil : kept
  }

  private mutating func forgetLeastRecentlyEdited() {
    let latestIDs = edits.compactMapValues { $0.last?.id }
    guard let oldest = latestIDs.min(by: { $0.value < $1.value }) else { return }
    edits[oldest.key] = nil
  }
}
