import Dispatch

/// Runs tasks on a serial Dispatch queue.
///
/// The first use of Swift's global thread pool starts a libdispatch monitor that wakes the process every second
/// for good. Tasks that prefer this executor never touch that pool, so an idle daemon really sleeps.
package final class WorkQueue: TaskExecutor {
  private let queue = DispatchQueue(label: "syncworker.work")

  package init() {}

  package func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    queue.async { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
  }

  /// Blocks the calling thread until `body` has run on this queue.
  package func wait<Value: Sendable>(for body: @escaping @Sendable () async throws -> Value) throws -> Value {
    let result = Locked(Result<Value, any Error>.failure(CancellationError()))
    let done = DispatchSemaphore(value: 0)
    Task(executorPreference: self) {
      let outcome = await Result(awaiting: body)
      result.withLock { $0 = outcome }
      done.signal()
    }
    done.wait()
    return try result.current.get()
  }
}
