import Dispatch
import Synchronization

/// Runs tasks, or an actor, on a serial Dispatch queue.
///
/// The first use of Swift's global thread pool starts a libdispatch monitor that wakes the process
/// every second for good. Work that stays on these queues never touches that pool, so an idle
/// daemon really sleeps.
package final class WorkQueue: TaskExecutor, SerialExecutor {
  private let queue: DispatchQueue
  private let waiting = Mutex([UnownedJob]())

  package init(name: String = "work") {
    queue = DispatchQueue(label: "syncworker." + name)
  }

  /// Jobs that come together, as the responses of a batch do, share one Dispatch block.
  package func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    let isFirst = waiting.withLock { waiting in
      waiting.append(job)
      return waiting.count == 1
    }
    if isFirst { queue.async { self.runWaitingJobs() } }
  }

  /// Blocks the calling thread until `body` has run on this queue.
  package func wait<Value: Sendable>(
    for body: @escaping @Sendable () async throws -> Value
  ) throws -> Value {
    let result = Mutex(Result<Value, any Error>.failure(CancellationError()))
    let done = DispatchSemaphore(value: 0)
    Task(executorPreference: self) {
      let outcome = await Result(awaiting: body)
      result.withLock { $0 = outcome }
      done.signal()
    }
    done.wait()
    return try result.withLock { $0 }.get()
  }

  private func runWaitingJobs() {
    let jobs = waiting.withLock { exchange(&$0, with: []) }
    for job in jobs {
      job.runSynchronously(
        isolatedTo: asUnownedSerialExecutor(), taskExecutor: asUnownedTaskExecutor())
    }
  }
}
