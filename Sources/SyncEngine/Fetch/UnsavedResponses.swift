import FoundationEssentials
import SyncCache
import SyncCore
import SyncStore

/// What some requests have yet to leave in the store. They share a transaction, since each one has
/// a fixed cost.
struct UnsavedResponses: Sendable {
  enum Write: Sendable {
    case download(ResponseRecord, body: [UInt8]?, as: ResponseIdentity)
    case confirmation(ResponseRecord)
    /// A confirmation that changes nothing but the times.
    case renewal(ResponseRecord)
    /// A response of `get`'s has been superseded.
    case removal(ResponseRecord)
  }

  /// These bound the memory that bodies take.
  private static let writeLimit = 512
  private static let byteLimit = 1_000_000
  /// So many batches may gather while the store is busy, as it is with a checkpoint.
  private static let batchesInBacklog = 4

  var activity: Status.Activity
  /// The size of the bodies.
  private(set) var bytes = 0
  /// Nil for `get`.
  private let source: String?
  private var writes: [Write] = []

  init(source: String?, activity: Status.Activity = Status.Activity()) {
    self.source = source
    self.activity = activity
  }

  var isEmpty: Bool { writes.isEmpty && activity == Status.Activity() }
  var isFull: Bool { writes.count >= Self.writeLimit || bytes >= Self.byteLimit }

  var isOverfull: Bool {
    writes.count >= Self.writeLimit * Self.batchesInBacklog
      || bytes >= Self.byteLimit * Self.batchesInBacklog
  }

  mutating func add(_ write: Write) {
    writes.append(write)
    if case .download(_, let body, _) = write { bytes += body?.count ?? 0 }
  }

  mutating func add(_ other: UnsavedResponses) {
    for write in other.writes { add(write) }
    activity += other.activity
  }

  func save(in tables: Tables, at now: Date) throws {
    try saveResponses(in: tables)
    try tables.activity.add(activity, at: now)
  }

  /// Leaves the activity to the caller.
  func saveResponses(in tables: Tables) throws {
    let roles = try rolesWithRoom(in: tables)
    guard !writes.isEmpty else { return }
    let trustedTime = try tables.settings.time(.trusted) ?? .distantPast
    /// A clock that is behind must not shorten its life.
    func lasting(_ record: ResponseRecord) -> ResponseRecord {
      var record = record
      record.expiresAt = record.expiresAt + max(.zero, trustedTime.since(record.validatedAt))
      return record
    }
    var renewed: [ResponseRecord] = []
    var hasAdded = false
    for write in writes {
      switch write {
      case .download(let record, let body, let identity)
      where roles.contains(identity.role) || identity.role == .ordinary:
        let body = roles.contains(identity.role) ? body : nil
        if try tables.responses.save(lasting(record), body: body, as: identity) { hasAdded = true }
      case .download(_, _, let identity):
        try tables.responses.delete(identity)
      case .confirmation(let record):
        try tables.responses.confirm(lasting(record))
      case .renewal(let record):
        renewed.append(record)
      case .removal(let record):
        try tables.responses.deleteSuperseded(record)
      }
    }
    if hasAdded { try tables.settings.schedulePruning() }
    // The renewals of one batch are moments apart, and all get the times of the first.
    if let first = renewed.first.map(lasting) {
      try tables.responses.renew(
        renewed.compactMap(\.key), of: source, at: first.validatedAt, expiresAt: first.expiresAt)
    }
  }

  /// A source's body is not written if pruning would only take it out again.
  private func rolesWithRoom(in tables: Tables) throws -> [ResponseIdentity.Role] {
    guard let source, bytes > 0 else { return [.ordinary, .pinned, .image] }
    var roles: [ResponseIdentity.Role] = [.image]
    if try !tables.lists.hasLeftOut(in: source) { roles.append(.pinned) }
    let usedBytes = try tables.space.usedBytes() + bytes
    if try SizeLimit(tables.settings.maxSize).hasRoomToSpare(at: usedBytes) {
      roles.append(.ordinary)
    }
    return roles
  }
}
