import SyncCore

/// A list's new order, told in terms of its old one. What it does not keep leaves the list.
package struct Reordering: Sendable, Equatable {
  package enum Piece: Sendable, Equatable {
    /// Indices into the old order. Those of a later piece are higher.
    case kept(Range<Int>)
    /// The keys of entries that are new, or have moved.
    case added([Int])

    var count: Int {
      switch self {
      case .kept(let indices): indices.count
      case .added(let keys): keys.count
      }
    }
  }

  package private(set) var pieces: [Piece] = []
  package private(set) var count = 0

  package init() {}

  /// Moves as few entries as it can. No key may be in `new` twice.
  package init(from old: [Int], to new: [Int]) {
    guard !old.isEmpty else {
      add(new)
      return
    }
    let head = zip(old, new).prefix { $0 == $1 }.count
    let oldIndices = Dictionary(zip(old.dropFirst(head), head...)) { first, _ in first }
    let rest = new.dropFirst(head)
    let indices = rest.map { oldIndices[$0] }
    var staying = Self.longestAscent(in: indices.compactMap { $0 })[...]
    keep(0..<head)
    for (key, index) in zip(rest, indices) {
      if let index, index == staying.first {
        keep(index..<index + 1)
        staying.removeFirst()
      } else {
        add([key])
      }
    }
  }

  /// In their order.
  package var addedKeys: [Int] {
    pieces.flatMap { if case .added(let keys) = $0 { keys } else { [Int]() } }
  }

  package mutating func keep(_ indices: Range<Int>) {
    guard !indices.isEmpty else { return }
    count += indices.count
    if case .kept(let last) = pieces.last, last.upperBound == indices.lowerBound {
      pieces[pieces.count - 1] = .kept(last.lowerBound..<indices.upperBound)
    } else {
      pieces.append(.kept(indices))
    }
  }

  package mutating func add(_ keys: some Collection<Int>) {
    guard !keys.isEmpty else { return }
    count += keys.count
    guard case .added(var last) = pieces.last else { return pieces.append(.added(Array(keys))) }
    // Or the keys would be copied each time.
    pieces.removeLast()
    last += keys
    pieces.append(.added(last))
  }

  /// The part of the new order that has these indices.
  package subscript(indices: Range<Int>) -> Reordering {
    var part = Reordering()
    var start = 0
    for piece in pieces {
      let wanted = indices.clamped(to: start..<start + piece.count).shifted(by: -start)
      switch piece {
      case .kept(let old): part.keep(wanted.shifted(by: old.lowerBound))
      case .added(let keys): part.add(keys[wanted])
      }
      start += piece.count
    }
    return part
  }

  /// Some of the numbers, which all differ, in their order.
  private static func longestAscent(in numbers: [Int]) -> [Int] {
    // By its length, the index at which the best ascent so far ends.
    var ends: [Int] = []
    var predecessors: [Int?] = []
    for (index, number) in numbers.enumerated() {
      let extendsLongest = ends.last.map { numbers[$0] < number } ?? true
      let length =
        extendsLongest ? ends.count : ends.indices.boundary { numbers[ends[$0]] > number }
      predecessors.append(length > 0 ? ends[length - 1] : nil)
      if extendsLongest { ends.append(index) } else { ends[length] = index }
    }
    guard let last = ends.last else { return [] }
    return sequence(first: last) { predecessors[$0] }.map { numbers[$0] }.reversed()
  }
}

extension Range<Int> {
  func shifted(by distance: Int) -> Range<Int> { lowerBound + distance..<upperBound + distance }
}
