import SyncCore

/// A job, or a step that follows jobs. It is waiting, running or done.
@Loop final class Work {
  /// Nil for a step.
  nonisolated let job: Job?
  /// Let go at its end, since a task keeps all the memory that its calls have ever needed.
  private var task: Task<Void, Never>?
  private var result: Outcome

  init(_ job: Job?, subject: String, work: @escaping @Loop (Work) async -> Outcome) {
    self.job = job
    result = Outcome(subject: subject)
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

extension [Work] {
  /// Waits for them all. A job that was asked for twice counts once.
  @Loop func outcomes() async -> [Outcome] {
    var outcomes: [Outcome] = []
    for work in unique(by: ObjectIdentifier.init) {
      outcomes.append(await work.outcome)
    }
    return outcomes
  }
}
