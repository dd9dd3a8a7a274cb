import SyncCache
import SyncCore

extension Status {
  /// As in `2 MB of 256 MB`.
  package var sizeText: String {
    "\(ByteCount.brief(bytes.total)) of \(ByteCount.brief(bytes.limit))"
  }

  /// `bytesBySource`, with the largest first.
  package var largestSources: [(key: String, value: Int)] {
    bytesBySource.sorted { ($1.value, $0.key) < ($0.value, $1.key) }
  }
}

extension Status.Quota {
  func balance(seenFrom time: RelativeTime) -> String {
    "\(remaining) of \(limit) units left" + reset(seenFrom: time)
  }

  /// As in `; resets in 5 h`, to follow an amount.
  package func reset(seenFrom time: RelativeTime) -> String {
    resetsAt.map { "; resets \(time.until($0))" } ?? ""
  }
}

extension WorkerState {
  package var label: String {
    switch self {
    case .daemon: "a daemon is running"
    case .once: "a run is under way"
    case .stopped: "not running now"
    }
  }
}
