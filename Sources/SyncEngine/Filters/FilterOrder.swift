import SyncCore
import SyncStore

/// A filter's stored order, first its list and then its reserve, and which of those entries have changed.
struct FilterOrder {
  let listedCount: Int
  private let reserve: [Int]
  /// Their keys by their indices.
  private let changedOnList: [Int: Int]
  /// Sorted.
  private let changedIndices: [Int]

  init(listedCount: Int, reserve: [Int], changedOnList: [Int: Int], changed: Set<Int>) {
    self.listedCount = listedCount
    self.reserve = reserve
    self.changedOnList = changedOnList.filter { (0..<listedCount).contains($0.key) }
    let inReserve = reserve.indices.filter { changed.contains(reserve[$0]) }
    changedIndices = self.changedOnList.keys.sorted() + inReserve.map { $0 + listedCount }
  }

  var unchangedCount: Int { listedCount + reserve.count - changedIndices.count }

  /// Where the entry is that has so many unchanged ones before it.
  func index(ofUnchanged depth: Int) -> Int {
    depth + changedIndices.indices.boundary { changedIndices[$0] - $0 > depth }
  }

  /// The unchanged entries, and between them these, each with so many unchanged ones before it. One that
  /// turns out to have stayed in its place is kept there.
  func reordering(placing newcomers: [(key: Int, depth: Int)]) -> Reordering {
    let formerIndices = Dictionary(changedOnList.map { ($1, $0) }) { first, _ in first }
    var reordering = Reordering()
    var skipped = changedIndices[...]
    var passed = 0
    func pass(upTo end: Int) {
      while let index = skipped.first, index < end {
        keep(passed..<index, in: &reordering)
        passed = skipped.removeFirst() + 1
      }
      keep(passed..<max(passed, end), in: &reordering)
      passed = max(passed, end)
    }
    for (key, depth) in newcomers {
      if depth > 0 { pass(upTo: index(ofUnchanged: depth - 1) + 1) }
      if let former = formerIndices[key], former >= passed, former < index(ofUnchanged: depth) {
        pass(upTo: former + 1)
        reordering.keep(former..<former + 1)
      } else {
        reordering.add([key])
      }
    }
    pass(upTo: listedCount + reserve.count)
    return reordering
  }

  /// In their order, the entries that a reordering adds, and the changed ones that it keeps.
  func changedKeys(in reordering: Reordering) -> [Int] {
    reordering.pieces.flatMap { piece in
      switch piece {
      case .added(let keys): return keys
      case .kept(let indices):
        let first = changedIndices.indices.boundary { changedIndices[$0] >= indices.lowerBound }
        return changedIndices[first...].prefix(while: indices.contains).compactMap {
          changedOnList[$0]
        }
      }
    }
  }

  /// What was in reserve is not on the stored list, and so has to be added.
  private func keep(_ indices: Range<Int>, in reordering: inout Reordering) {
    reordering.keep(indices.clamped(to: 0..<listedCount))
    let reserved = indices.clamped(to: listedCount..<listedCount + reserve.count)
    reordering.add(reserved.map { reserve[$0 - listedCount] })
  }
}
