import CSyncSQLite
import Glibc
import SyncCore

// Running SQL that a user has written, once a `QueryInspector` has passed it.
extension Connection {
  /// In bytes. Time is checked only between steps, so no one step may build a huge value.
  private static let longestValue: Int32 = 100_000_000
  private static let stepsBetweenChecks: Int32 = 1000

  /// Visits the rows of a query that ends in a user's `clauses`, while `body` returns true.
  ///
  /// The limit is on this thread's CPU time, so that neither a busy machine nor a suspended one
  /// fails a query. Beyond it, the error `isInterruption`.
  package func forEachRow(
    _ start: SQL, endingIn clauses: String, timeLimit: Duration, _ body: (Row) throws -> Bool
  ) throws {
    let statement = try Statement(start.template.text + clauses, on: handle)
    let usualLongest = sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, Self.longestValue)
    defer { sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, usualLongest) }
    var deadline = threadTime() + timeLimit
    try withUnsafeMutablePointer(to: &deadline) { deadline in
      sqlite3_progress_handler(handle, Self.stepsBetweenChecks, isPast(deadline:), deadline)
      defer { sqlite3_progress_handler(handle, 0, nil, nil) }
      try statement.forEachRow(start.values, body)
    }
  }
}

private func isPast(deadline: UnsafeMutableRawPointer?) -> Int32 {
  guard let deadline = deadline?.load(as: Duration.self) else { return 0 }
  return threadTime() > deadline ? 1 : 0
}

private func threadTime() -> Duration {
  var time = timespec()
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time)
  return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
}
