import SyncCore

/// What a reordering does to the slots of a list.
///
/// A list's order is some runs of consecutive slots, so a change in one place leaves the rest of its
/// rows alone. Short runs that come to lie side by side are written anew as one, which keeps them few.
struct RunPlan {
  enum Part: Equatable {
    case stored(slots: Range<Int>)
    case added(keys: [Int])

    var count: Int {
      switch self {
      case .stored(let slots): slots.count
      case .added(let keys): keys.count
      }
    }
  }

  struct Run {
    let slots: Range<Int>
    /// What is to be put into them. It is empty for a run that stays as it is.
    let content: [Part]
  }

  /// A change rewrites about this many rows of entries, and one row for each run.
  static let shortestLastingRun = 128

  /// The slots of the entries that leave, or that are added elsewhere.
  private(set) var vacated: [Range<Int>] = []
  private(set) var runs: [Run] = []

  /// `old` has the slots of each run, in the order of the list.
  init(_ reordering: Reordering, of old: [Range<Int>]) {
    var rest = old[...]
    var index = 0
    var parts: [Part] = []
    for piece in reordering.pieces {
      switch piece {
      case .added(let keys):
        parts.append(.added(keys: keys))
      case .kept(let indices):
        vacated += Self.take(indices.lowerBound - index, from: &rest)
        parts += Self.take(indices.count, from: &rest).map(Part.stored)
        index = indices.upperBound
      }
    }
    vacated += rest

    let groups = Self.grouped(parts)
    var nextSlot = groups.compactMap(Self.slotsThatStay).map(\.upperBound).max() ?? 1
    for group in groups {
      if let slots = Self.slotsThatStay(group) {
        runs.append(Run(slots: slots, content: []))
      } else {
        let count = group.reduce(0) { $0 + $1.count }
        runs.append(Run(slots: nextSlot..<nextSlot + count, content: group))
        nextSlot += count
      }
    }
  }

  /// The first slots of some runs.
  private static func take(_ count: Int, from runs: inout ArraySlice<Range<Int>>) -> [Range<Int>] {
    var taken: [Range<Int>] = []
    var missing = count
    while missing > 0, let run = runs.first {
      taken.append(run.prefix(missing))
      if missing < run.count {
        runs[runs.startIndex] = run.dropFirst(missing)
      } else {
        runs.removeFirst()
      }
      missing -= run.count
    }
    return taken
  }

  /// Each long part that is stored by itself, and all that lies between two of those together.
  private static func grouped(_ parts: [Part]) -> [[Part]] {
    var groups: [[Part]] = [[]]
    for part in parts {
      if case .stored(let slots) = part, slots.count >= shortestLastingRun {
        groups += [[part], []]
      } else {
        groups[groups.count - 1].append(part)
      }
    }
    return groups.filter { !$0.isEmpty }
  }

  private static func slotsThatStay(_ group: [Part]) -> Range<Int>? {
    if group.count == 1, case .stored(let slots) = group[0] { slots } else { nil }
  }
}
