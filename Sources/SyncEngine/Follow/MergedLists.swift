import SyncCore

/// Keeps lists such as `latest` in step with the lists that they are made of.
@Loop struct MergedLists: FollowUp {
  /// Merging reads every member. So it is done once they have all ended, and while some are slow,
  /// after this long and then ever more rarely.
  private static let firstInterval = Duration.seconds(1)

  private let lists: [ConfiguredList]
  private let services: Services
  private let queue: JobQueue

  init(config: Config, services: Services, queue: JobQueue) {
    lists = config.lists.filter(\.isMerged)
    self.services = services
    self.queue = queue
  }

  func follow(_ loads: [ListLoad]) -> [StartedJob] {
    let started = Dictionary(loads.map { ($0.list.name, $0.started) }) { first, _ in first }
    return lists.compactMap { list in
      let members = list.memberNames?.compactMap { started[$0] } ?? []
      guard let trigger = members.first?.job.trigger else { return nil }
      return queue.add(.merge(list: list.name, trigger)) { try await merge(list, after: members) }
    }
  }

  private func merge(_ list: ConfiguredList, after members: [StartedJob]) async throws -> Outcome {
    let interim = queue.spawn("merging \(list.name)") {
      try await mergeWhileWaiting(list, for: members)
    }
    for member in members { _ = await member.outcome }
    interim.cancel()
    var outcome = Outcome(subject: list.name)
    outcome.entryCount = try await mergeNow(list)
    return outcome
  }

  private func mergeWhileWaiting(_ list: ConfiguredList, for members: [StartedJob]) async throws {
    var mergedCount = 0
    var interval = Self.firstInterval
    while true {
      try await Alarm.sleep(for: interval)
      let endedCount = members.count(where: \.hasEnded)
      guard endedCount > mergedCount else { continue }
      mergedCount = endedCount
      interval *= 2
      _ = try await mergeNow(list)
    }
  }

  private func mergeNow(_ list: ConfiguredList) async throws -> Int? {
    let merge = ListMerge(list: list, now: services.clock.now)
    return try await services.store.write { try merge.apply(to: $0) }
  }
}
