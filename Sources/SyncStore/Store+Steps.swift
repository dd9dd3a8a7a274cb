import SyncCore
internal import SyncSQLite

// Long work goes in small transactions. Other work uses the store in between, a kill loses only
// the step under way, and on a full disk each step fits into the room that the ballast leaves.
extension Store {
  /// Another process finds the write lock only if it is free for a moment now and then.
  private static let timeBetweenRests = Duration.milliseconds(50)
  private static let rest = Duration.milliseconds(2)

  /// Hands `body` a few of the items in each transaction, and returns its results.
  /// `size` is about the bytes that an item's work goes through.
  @discardableResult
  package func writeInSteps<Item: Sendable, Value: Sendable>(
    _ items: [Item], size: @Sendable (Item) -> Int = { _ in 0 },
    _ body: @Sendable (Tables, ArraySlice<Item>) throws -> Value
  ) async throws -> [Value] {
    var rest = items[...]
    var results: [Value] = []
    while !rest.isEmpty {
      try await tidyUp()
      let done = try await step(gainingRoomBy: gainRoom) { [rest] tables, stride in
        let count = stride.count(of: rest, size: size)
        return (count: count, result: try body(tables, rest.prefix(count)))
      }
      rest = rest.dropFirst(done.count)
      results.append(done.result)
    }
    return results
  }

  /// While the disk lacks room for it, it is tried with ever shorter strides, down to one row.
  func step<Value: Sendable>(
    gainingRoomBy gainRoom: () async throws -> Void = {}, _ body: (Tables, Stride) throws -> Value
  ) async throws -> Value {
    // A copy, since the steps that succeed in the meantime lengthen the store's.
    var attempt = stride
    while true {
      try await makeWayForOthers()
      let value: Value? = try await exclusively { file in
        do {
          return try file.transaction(makesRoom: true) { tables in
            try body(tables, attempt.limited(toShareOf: tables.settings.maxSize))
          }
        } catch let error as SQLiteError where error.isOutOfSpace && attempt.canBeShortened {
          return nil
        }
      }
      if let value {
        stride.lengthen()
        return value
      }
      attempt.shorten()
      stride = attempt
      try await gainRoom()
    }
  }

  private func makeWayForOthers() async throws {
    try Task.checkCancellation()
    guard lastRest.duration(to: .now) > Self.timeBetweenRests else { return await Task.yield() }
    try await Alarm.sleep(for: Self.rest)
    lastRest = .now
  }

  private func tidyUp() async throws {
    // The time that it takes to release a page grows with the number of free ones.
    let mostFreeBytes = 32 << 20
    if stride.isShortened {
      try await gainRoom()
    } else if try await read({ try $0.space.releasableBytes() }) > mostFreeBytes {
      try await releaseFreePages()
    }
  }

  private func gainRoom() async throws {
    let strideBefore = stride
    do {
      try await releaseFreePages()
      // Otherwise a step would sooner or later set off a merge that is too large for the disk.
      try await finishMerges()
    } catch let failure as Failure where failure.kind == .cache {
      // That a merge does not fit says nothing about the steps.
      stride = strideBefore
      log.debug("no room was gained before the next step: \(failure)")
    }
  }
}
