import SyncCLI
import SyncCache
import SyncCore
import SyncPresent

// `syncquery new`.
extension Query {
  /// Where the cursor is between two reads.
  private enum Bookmark {
    case file(CursorFile)
    case memory(ArrivalCursor?)
  }

  func new() throws -> ExitCode {
    let name = invocation.argument(0)
    var bookmark = try bookmark()
    guard invocation.has(.follow) else {
      try printArrivals(on: name, from: &bookmark) { try lookup.arrivals(on: name, after: $0) }
      return .done
    }
    return try follow(name, from: bookmark)
  }

  /// This may start before the worker, and goes on while the cache is rebuilt.
  private func follow(_ name: String, from start: Bookmark) throws -> ExitCode {
    if try cache.unlessDamaged(cache.hasArrivals) != true {
      Terminal.complain(Line("syncquery: waiting for a worker to fill \(cache.path)"))
    }
    Terminal.exitWhenOutputCloses()
    return try WorkQueue().wait {
      var bookmark = start
      for await _ in cache.allCommits() {
        try printArrivals(on: name, from: &bookmark) { cursor in
          try cache.unlessDamaged {
            if let batch = try cache.arrivals(on: name, after: cursor) { return batch }
            try refuseIfUnknown(name)
            return nil
          }
        }
      }
      return .done
    }
  }

  /// A cache that has just been made has no lists yet.
  private func refuseIfUnknown(_ name: String) throws {
    guard try cache.hasArrivals() else { return }
    let lists = try cache.lists()
    if !lists.isEmpty { try lookup.requireList(name, among: lists) }
  }

  private func bookmark() throws -> Bookmark {
    let seq = try invocation.count(.after, least: 0)
    guard let name = invocation.value(.cursor) else {
      guard seq != nil || invocation.has(.follow) else {
        throw Failure(
          .usage, "new needs --cursor FILE, to remember what it has printed, or --after")
      }
      return .memory(seq.map(ArrivalCursor.init(after:)))
    }
    guard seq == nil else { throw Failure(.usage, "give either --cursor or --after") }
    return .file(CursorFile(name, environment: invocation.environment))
  }

  /// The cursor moves only once the output has been written.
  private func printArrivals(
    on name: String, from bookmark: inout Bookmark, read: (ArrivalCursor?) throws -> ArrivalBatch?
  ) throws {
    func printAll(_ batch: ArrivalBatch?) throws -> ArrivalCursor? {
      guard let batch else { return nil }
      let views = TextViews()
      for arrival in batch.arrivals {
        try print(json: arrival.json(on: name), text: views.lines(of: arrival, on: batch.list))
      }
      return batch.cursor
    }
    switch bookmark {
    case .memory(let cursor):
      bookmark = .memory(try printAll(read(cursor)) ?? cursor)
    case .file(let file):
      // To take a turn makes a file, which in the cache's folder would look like a commit.
      let seen = try file.peek(name)
      guard let batch = try read(seen), batch.cursor != seen else { return }
      try file.advance(name) { cursor in try printAll(cursor == seen ? batch : read(cursor)) }
    }
  }
}
