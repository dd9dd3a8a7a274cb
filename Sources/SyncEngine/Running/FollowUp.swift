/// Work that waits for jobs on lists and entries to end, and builds on what they have committed. It
/// runs in jobs of its own, so it can never fail a list or hold one up.
@Loop protocol FollowUp {
  /// Called with the jobs that have just been started together.
  ///
  /// Returns those of its own jobs that belong to their result: whoever has asked for one of
  /// the lists may wait for them too.
  func follow(_ loads: [Load]) -> [StartedJob]
}

/// A job that is loading from a source, or rebuilding a filter.
struct Load {
  let source: ConfiguredSource
  /// Nil if it loads single entries.
  let list: ConfiguredList?
  let started: StartedJob

  /// Another page is no reason to retry what has failed for the pages before it.
  var prefetchTrigger: Job.Trigger {
    switch started.job {
    case .refresh(_, .hand), .rebuild(_, .hand): .hand
    default: .schedule
    }
  }
}
