import FoundationEssentials
import SyncCache
import SyncCore
import SyncSQLite

/// A job's way to its saved responses. Both reads and writes go in batches, since each transaction has a fixed cost.
final class SessionRecords: Sendable {
  enum Write: Sendable {
    case download(ResponseRecord, body: [UInt8], ResponseIdentity)
    case confirmation(ResponseRecord)
    /// A confirmation that changes nothing but the times.
    case renewal(key: Int, at: Date)
  }

  private struct Unsaved {
    var writes: [Write] = []
    var bytes = 0
    var activity = Status.Activity()
  }

  /// Writes are committed at this size, which bounds the memory for bodies.
  private static let batch = (rows: 256, bytes: 4_000_000)
  /// After this many lookups, each one also reads the rows that follow. Responses are mostly asked for in the order in
  /// which they were first saved.
  private static let singleLookups = 128

  private let store: Store
  private let source: ConfiguredSource
  private let reads = Locked(
    (count: 0, hasAny: true, nextReadAhead: singleLookups, ahead: [String: ResponseRecord]()))
  private let writes = Locked((unsaved: Unsaved(), total: Status.Activity()))

  init(store: Store, source: ConfiguredSource) { (self.store, self.source) = (store, source) }

  var activity: Status.Activity { writes.withLock { $0.total } }

  func record(for identity: ResponseIdentity, at now: Date) throws -> ResponseRecord? {
    try reads.withLock { reads in
      reads.count += 1
      if let record = reads.ahead.removeValue(forKey: identity.name) { return record }
      guard reads.hasAny || identity.role != .pinned else { return nil }
      return try store.read { db in
        // A first load need not look for each of its thousands of URLs, none of which comes twice.
        if reads.count == 1, identity.role == .pinned {
          reads.hasAny = try db.hasResponses(of: source.name)
        }
        let record = try db.response(named: identity.name, at: now)
        if let key = record?.key, reads.count >= reads.nextReadAhead {
          if reads.ahead.count > Self.batch.rows { reads.ahead = [:] }
          try db.addResponses(after: key, count: Self.batch.rows, at: now, to: &reads.ahead)
          reads.nextReadAhead = reads.count + Self.batch.rows / 2
        }
        return record
      }
    }
  }

  /// Counts a request, and keeps its write for the next commit.
  func add(_ write: Write?, counting count: (inout Status.Activity) -> Void) throws {
    let isFull = writes.withLock { writes in
      count(&writes.total)
      count(&writes.unsaved.activity)
      if let write { writes.unsaved.writes.append(write) }
      if case .download(_, let body, _) = write { writes.unsaved.bytes += body.count }
      return writes.unsaved.writes.count >= Self.batch.rows
        || writes.unsaved.bytes >= Self.batch.bytes
    }
    if isFull { try commit { _ in } }
  }

  /// Commits what is still unsaved together with whatever `body` writes.
  @discardableResult
  func commit<Value>(_ body: (Connection) throws -> Value) throws -> Value {
    let batch = writes.withLock { exchange(&$0.unsaved, with: Unsaved()) }
    return try store.write { db in
      var renewed: (keys: [Int], at: Date) = ([], .distantFuture)
      for write in batch.writes {
        switch write {
        case .download(let record, let body, let identity):
          try db.save(record, body: body, as: identity)
        case .confirmation(let record): try db.confirm(record)
        case .renewal(let key, let time):
          renewed.keys.append(key)
          renewed.at = min(renewed.at, time)
        }
      }
      try db.renew(
        responses: renewed.keys, of: source.name, at: renewed.at, maxAge: source.schedule.maxAge)
      if !batch.writes.isEmpty { try db.schedulePruning() }
      try db.add(batch.activity, at: store.clock.now)
      return try body(db)
    }
  }
}
