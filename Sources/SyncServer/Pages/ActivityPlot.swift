import SyncCache
import SyncCore
import SyncPresent

/// The worker's requests, as two rows of bars with one bar for each hour. Lengths are in percent of
/// the plot's height, and measured from its top, as SVG has them.
struct ActivityPlot {
  private static let height = 100.0
  private static let widthOfHour = 10

  /// The oldest first.
  let hours: [Status.Activity]

  /// Null if there has been no request.
  var json: JSON {
    guard let busiest = hours.map(\.requestCount).max(), busiest > 0 else { return .null }
    let top = Self.roundNumber(from: busiest)
    // The counts come from the file, and as integers their sums could overflow.
    let sum = { (count: (Status.Activity) -> Int) in hours.reduce(0) { $0 + Double(count($1)) } }
    let answered = sum(\.downloaded) + sum(\.notModified)
    return [
      "width": hours.count * Self.widthOfHour,
      "top": Int(clamping: top),
      "downloaded": Int(clamping: sum(\.downloaded)),
      "notModified": Int(clamping: sum(\.notModified)),
      "failed": Int(clamping: sum(\.failed)),
      "hitRate": answered > 0 ? (sum(\.notModified) / answered).percentage : nil,
      "hours": hours.enumerated().map { hour($1, at: $0, top: top) },
    ]
  }

  /// The least of 1, 2, 5, 10, 20 and so on that is at least `count`.
  static func roundNumber(from count: Double) -> Double {
    let powers = sequence(first: 1.0) { $0 * 10 }
    return powers.lazy.flatMap { [$0, 2 * $0, 5 * $0] }.first { $0 >= count } ?? count
  }

  private func hour(_ activity: Status.Activity, at index: Int, top: Double) -> JSON {
    let counts: KeyValuePairs = [
      "not-modified": activity.notModified, "downloaded": activity.downloaded,
      "failed": activity.failed,
    ]
    var floor = 0.0
    var bars: [JSON] = []
    for (kind, count) in counts where count > 0 {
      let share = Double(count) / top
      bars.append(bar(from: floor, share: share).merging(["kind": kind]))
      floor += share
    }
    let hoursAgo = hours.count - 1 - index
    return [
      "x": index * Self.widthOfHour + 1,
      "when": hoursAgo == 0 ? "This hour" : "\(hoursAgo) h ago",
      "bars": bars,
      "downloaded": activity.downloaded,
      "notModified": activity.notModified,
      "failed": activity.failed,
      "hitRate": activity.requestHitRate?.percentage,
      // A rate of zero gets a sliver, to tell it from an hour with no answer.
      "rateBar": activity.requestHitRate.map { bar(from: 0, share: max($0, 0.02)) },
    ]
  }

  private func bar(from floor: Double, share: Double) -> JSON {
    func length(_ share: Double) -> Double { (share * Self.height * 100).rounded() / 100 }
    return ["y": length(1 - floor - share), "height": length(share)]
  }
}

extension Status.Activity {
  fileprivate var requestCount: Double { Double(downloaded) + Double(notModified) + Double(failed) }
}
