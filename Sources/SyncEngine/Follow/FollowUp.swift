/// Work that waits for jobs on lists to end, and builds on what they have committed. It runs in
/// jobs of its own, so it can never fail a list or hold one up.
@Loop protocol FollowUp {
  /// Called with the jobs on lists that have just been started together.
  ///
  /// Returns those of its own jobs that belong to their result: a report, or a reader that has
  /// asked for one of the lists, waits for them too.
  func follow(_ loads: [ListLoad]) -> [StartedJob]
}

/// A job that is loading a list.
struct ListLoad {
  let list: ConfiguredList
  let started: StartedJob
}
