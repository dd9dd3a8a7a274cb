import SyncCache

/// Where `syncquery new` has its cursor between two reads.
enum Bookmark {
  case file(CursorFile)
  case memory(ArrivalCursor?)

  /// `end` is any cursor that the list gives out now.
  func peek(_ list: String, end: ArrivalCursor) throws -> ArrivalCursor? {
    switch self {
    case .file(let file): try file.peek(list, end: end)
    case .memory(let cursor): cursor
    }
  }

  /// Does `work` and moves on to `new`, unless another command has moved the cursor since it was
  /// `old`. Returns whether it has. If `work` throws, the cursor stays.
  mutating func move(
    _ list: String, from old: ArrivalCursor?, to new: ArrivalCursor, after work: () throws -> Void
  ) throws -> Bool {
    guard case .file(let file) = self else {
      try work()
      self = .memory(new)
      return true
    }
    var hasMoved = false
    try file.advance(list, end: new) { cursor in
      guard cursor == old else { return nil }
      try work()
      hasMoved = true
      return new
    }
    return hasMoved
  }
}
