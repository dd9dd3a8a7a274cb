import SyncCLI
import SyncCache
import SyncCore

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
    try printArrivals(on: name, from: &bookmark) { cursor in
      let batch = try cache.arrivals(on: name, after: cursor)
      if batch == nil { try requireArrivals(on: name) }
      return batch
    }
    guard invocation.has(.follow) else { return .done }

    Terminal.exitWhenOutputCloses()
    return try WorkQueue().wait { [bookmark] in
      var bookmark = bookmark
      for await _ in cache.commits() {
        // While the list is gone, as during a rebuild, there is nothing to say.
        try printArrivals(on: name, from: &bookmark) { cursor in
          try cache.unlessDamaged { try cache.arrivals(on: name, after: cursor) }
        }
      }
      return .done
    }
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
    func printAll(after cursor: ArrivalCursor?) throws -> ArrivalCursor? {
      guard let batch = try read(cursor) else { return cursor }
      for arrival in batch.arrivals {
        try print(
          json: arrival.json(on: name), text: TextViews().lines(of: arrival, on: batch.list))
      }
      return batch.cursor
    }
    switch bookmark {
    case .file(let file): try file.advance(name, printAll)
    case .memory(let cursor): bookmark = .memory(try printAll(after: cursor))
    }
  }

  private func requireArrivals(on name: String) throws {
    try requireList(name)
    guard try cache.hasArrivals() else {
      throw Failure(
        .missing, "this cache is an earlier version's, and has no arrivals; run `syncworker once`")
    }
  }
}
