import FoundationEssentials
import SyncStore

/// The order in which lists get the turns of their hosts: the one that has been due longest first,
/// and among equals as in the config.
struct WaitingOrder {
  /// Of the lists that need a turn, by name.
  private var places: [String: Int] = [:]

  init() {}

  init(_ dueTimes: [ListTable.DueTime], config: Config) {
    let spaced = dueTimes.filter { config.list(named: $0.list)?.spacing != nil }
    for (place, stored) in spaced.sorted(by: { $0.date < $1.date }).enumerated() {
      places[stored.list] = place
    }
  }

  /// The other jobs come first, as they are given.
  func sorted(_ jobs: [Job]) -> [Job] {
    func place(of job: Job) -> Int { job.loadedList.flatMap { places[$0] } ?? -1 }
    return places.isEmpty ? jobs : jobs.sorted { place(of: $0) < place(of: $1) }
  }
}
