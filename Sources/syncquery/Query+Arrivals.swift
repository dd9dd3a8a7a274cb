import SyncCLI
import SyncCache
import SyncCore
import SyncPresent

// `syncquery new`.
extension Query {
  private static let firstRetry = Duration.seconds(1)
  private static let longestRetry = Duration.minutes(5)

  func new() throws -> ExitCode {
    let name = invocation.argument(0)
    var bookmark = try bookmark()
    if invocation.has(.follow) { return try follow(name, from: bookmark) }
    do {
      if try !deliverArrivals(on: name, from: &bookmark) { try lookup.requireList(name) }
    } catch let refusal as Notifier.Refusal {
      let hasFile = invocation.value(.cursor) != nil
      let nextCall = hasFile ? "the next call" : "--after \(refusal.seq - 1)"
      throw Failure(.refused, "\(refusal); \(nextCall) starts with that entry")
    }
    return .done
  }

  /// This may start before the worker, and goes on while the cache is rebuilt.
  private func follow(_ name: String, from start: Bookmark) throws -> ExitCode {
    if try cache.unlessDamaged(cache.listsIfCacheExists) == nil {
      Terminal.complain(Line("syncquery: waiting for a worker to fill \(cache.path)"))
    }
    Terminal.exitWhenOutputCloses()
    return try WorkQueue().wait {
      var bookmark = start
      for await _ in cache.allCommits() {
        try await deliverUntilHandled(on: name, from: &bookmark)
      }
      return .done
    }
  }

  private func deliverUntilHandled(on name: String, from bookmark: inout Bookmark) async throws {
    var wait = Self.firstRetry
    var lastRefusal: Notifier.Refusal?
    while true {
      do {
        try cache.unlessDamaged {
          if try !deliverArrivals(on: name, from: &bookmark) { try refuseIfUnknown(name) }
          return true
        }
        return
      } catch let refusal as Notifier.Refusal {
        let isSameEntry = refusal.seq == lastRefusal?.seq
        wait = isSameEntry ? min(wait * 2, Self.longestRetry) : Self.firstRetry
        lastRefusal = refusal
        Terminal.complain(Line("syncquery: \(refusal); trying again in \(wait.brief)"))
        try await Alarm.sleep(for: wait)
      }
    }
  }

  /// A cache that has just been made has no lists yet.
  private func refuseIfUnknown(_ name: String) throws {
    let lists = try cache.lists()
    if !lists.isEmpty { try lookup.requireList(name, among: lists) }
  }

  private func bookmark() throws -> Bookmark {
    let seq = try invocation.count(.after, least: 0)
    if seq != nil, invocation.has(.fromNow) {
      throw Failure(.usage, "give either --after or --from-now")
    }
    if invocation.value(.exec)?.trimmed.isEmpty == true {
      throw Failure(.usage, "--exec is empty, and would pass each entry unseen")
    }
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

  /// Returns false if the list is unknown.
  ///
  /// To take a turn at the cursor makes a file, which in the cache's folder would look like a commit.
  /// So none is taken while there is nothing new.
  private func deliverArrivals(on name: String, from bookmark: inout Bookmark) throws -> Bool {
    while let end = try cache.cursor(atEndOf: name) {
      let seen = try bookmark.peek(name, end: end)
      if seen == nil, invocation.has(.fromNow) {
        _ = try bookmark.move(name, from: nil, to: end) {}
        continue
      }
      guard let batch = try cache.arrivals(on: name, after: seen), batch.cursor != seen else {
        return true
      }
      if try deliver(batch, after: seen, from: &bookmark) { return true }
    }
    return false
  }

  /// The cursor passes an entry only once that has been written or handled. Returns false if another
  /// command has moved the cursor in the meantime.
  private func deliver(
    _ batch: ArrivalBatch, after seen: ArrivalCursor?, from bookmark: inout Bookmark
  ) throws -> Bool {
    let name = batch.list.name
    guard let command = invocation.value(.exec), !batch.arrivals.isEmpty else {
      return try bookmark.move(name, from: seen, to: batch.cursor) {
        let views = TextViews()
        for arrival in batch.arrivals {
          try print(json: arrival.json(on: name), text: views.lines(of: arrival, on: batch.list))
        }
      }
    }
    // Without a cursor, an entry that fails would be lost once it has left the list.
    var cursor = seen ?? batch.cursor(after: 0)
    if seen == nil, try !bookmark.move(name, from: nil, to: cursor, after: {}) { return false }

    let notifier = Notifier(command: ShellCommand(command), environment: invocation.environment)
    for (count, arrival) in zip(1..., batch.arrivals) {
      let next = batch.cursor(after: count)
      let hasMoved = try bookmark.move(name, from: cursor, to: next) {
        try notifier.handle(arrival, on: name)
      }
      guard hasMoved else { return false }
      cursor = next
    }
    return true
  }
}
