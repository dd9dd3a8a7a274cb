import SyncCore

/// A job that is waiting, running or done.
@Loop final class StartedJob {
  nonisolated let job: Job
  /// Let go at its end, since a task keeps all the memory that its calls have ever needed.
  private var task: Task<Void, Never>?
  private var result: Outcome

  init(_ job: Job, work: @escaping @Loop (StartedJob) async -> Outcome) {
    self.job = job
    result = Outcome(subject: job.subject)
    task = Loop.start { [self] in
      result = await work(self)
      task = nil
    }
  }

  var outcome: Outcome {
    get async {
      await task?.value
      return result
    }
  }

  var hasEnded: Bool { task == nil }

  func cancel() {
    task?.cancel()
  }
}

extension [StartedJob] {
  /// Waits for them all. A job that was asked for twice counts once.
  @Loop func outcomes() async -> [Outcome] {
    var outcomes: [Outcome] = []
    for started in unique(by: ObjectIdentifier.init) {
      outcomes.append(await started.outcome)
    }
    return outcomes
  }
}
