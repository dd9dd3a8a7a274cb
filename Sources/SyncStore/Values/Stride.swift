/// How much one step of long work does. A step is short enough to keep nobody waiting, and gets
/// shorter while the disk lacks room for what it writes to the log.
struct Stride: Sendable {
  private static let mostRows = 1024
  private static let bytesPerRow = 2048
  private static let rowsPerPage = 4
  /// What a step deletes, it may also write.
  private static let stepsPerMaxSize = 32

  private(set) var rows = Self.mostRows

  var pages: Int { max(1, rows / Self.rowsPerPage) }
  /// Whether the disk has lately been full.
  var isShortened: Bool { rows < Self.mostRows }
  var canBeShortened: Bool { rows > 1 }

  mutating func shorten() { rows = max(1, rows / 4) }

  mutating func lengthen() { rows = min(rows + 1 + rows / 16, Self.mostRows) }

  /// The same, for a cache of a certain `max_size`.
  func limited(toShareOf maxSize: Int) -> Stride {
    var stride = self
    stride.rows = min(rows, max(16, maxSize / Self.stepsPerMaxSize / Self.bytesPerRow))
    return stride
  }

  /// How many of some items make the next step: at least one, if there is any.
  func count<Item>(of items: ArraySlice<Item>, size: (Item) -> Int) -> Int {
    var bytesLeft = rows * Self.bytesPerRow
    let fitting = items.prefix(rows).prefix { item in
      bytesLeft -= size(item)
      return bytesLeft >= 0
    }
    return min(items.count, max(1, fitting.count))
  }
}
