import FoundationEssentials
import SyncCache
import SyncCore
import SyncStore

/// What some requests have yet to leave in the store. They share a transaction, since each one has
/// a fixed cost.
struct UnsavedResponses: Sendable {
  enum Write: Sendable {
    case download(ResponseRecord, body: [UInt8], as: ResponseIdentity)
    case confirmation(ResponseRecord)
    /// A confirmation that changes nothing but the times.
    case renewal(ResponseRecord)
    /// A response of `get`'s has been superseded.
    case removal(ResponseRecord)
  }

  /// These bound the memory that bodies take.
  private static let writeLimit = 256
  private static let byteLimit = 4_000_000

  var activity: Status.Activity
  private var writes: [Write] = []
  private var bytes = 0

  init(activity: Status.Activity = Status.Activity()) {
    self.activity = activity
  }

  var isEmpty: Bool { writes.isEmpty && activity == Status.Activity() }
  var isFull: Bool { writes.count >= Self.writeLimit || bytes >= Self.byteLimit }

  mutating func add(_ write: Write) {
    writes.append(write)
    if case .download(_, let body, _) = write { bytes += body.count }
  }

  mutating func add(_ other: UnsavedResponses) {
    for write in other.writes { add(write) }
    activity += other.activity
  }

  func save(in tables: Tables, source: String?, at now: Date) throws {
    var renewed: [ResponseRecord] = []
    for write in writes {
      switch write {
      case .download(let record, let body, let identity):
        try tables.responses.save(record, body: body, as: identity)
      case .confirmation(let record):
        try tables.responses.confirm(record)
      case .renewal(let record):
        renewed.append(record)
      case .removal(let record):
        try tables.responses.deleteSuperseded(record)
      }
    }
    // The renewals of one batch are moments apart, and all get the times of the first.
    if let first = renewed.first {
      try tables.responses.renew(
        renewed.compactMap(\.key), of: source, at: first.validatedAt, expiresAt: first.expiresAt)
    }
    if !writes.isEmpty { try tables.settings.schedulePruning() }
    try tables.activity.add(activity, at: now)
  }
}
