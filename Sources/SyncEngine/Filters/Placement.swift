import SyncCore

/// Finds where some entries belong in a long order, by having them sorted together with a few of its
/// own. Each round narrows every search, so none needs to know how the order comes about.
enum Placement {
  private static let samplesPerRound = 32
  private static let leastSamplesPerSearch = 4

  /// For each newcomer, how many of the order's `count` entries come before it. Nil if `sort` does not
  /// agree with the order.
  ///
  /// `entries` gives the keys at some indices of the order, and `sort` puts keys into their order.
  static func depths(
    of newcomers: [Int], inOrderOf count: Int, entries: ([Int]) throws -> [Int],
    sort: ([Int]) throws -> [Int]
  ) rethrows -> [Int]? {
    // The indices of the entries that may yet come before or after each newcomer.
    var doubts = Dictionary(newcomers.map { ($0, 0..<count) }) { first, _ in first }
    while case let open = doubts.filter({ !$0.value.isEmpty }), !open.isEmpty {
      let indices = samples(of: Set(open.values))
      let samples = try entries(indices)
      let sorted = try sort(samples + open.keys)
      guard samples.count == indices.count, sorted.count == samples.count + open.count,
        sorted.filter({ open[$0] == nil }) == samples
      else { return nil }
      var passedCount = 0
      for key in sorted {
        guard let doubt = open[key] else {
          passedCount += 1
          continue
        }
        let start = passedCount > 0 ? indices[passedCount - 1] + 1 : 0
        let end = passedCount < indices.count ? indices[passedCount] : count
        doubts[key] = (start..<end).clamped(to: doubt)
      }
    }
    return newcomers.compactMap { doubts[$0]?.lowerBound }
  }

  /// The first of each range is among them, since most newcomers belong at the top.
  private static func samples(of ranges: Set<Range<Int>>) -> [Int] {
    let count = max(leastSamplesPerSearch, samplesPerRound / ranges.count)
    let indices = ranges.flatMap { range in
      (0..<count).map { range.lowerBound + $0 * range.count / count }
    }
    return indices.unique().sorted()
  }
}
