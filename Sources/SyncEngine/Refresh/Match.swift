import FoundationEssentials
import SyncSources
import SyncStore

/// What a source says of an entry, beside what is stored for it.
struct Match {
  let item: Batch.Item
  let stored: StoredEntry?

  func hasCopy(lastingBeyond time: Date) -> Bool {
    guard let stored else { return false }
    return stored.expiresAt > time
  }
}
