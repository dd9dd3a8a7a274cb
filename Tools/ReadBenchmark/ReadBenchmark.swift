import Glibc
import SyncCache
import SyncCore

/// `SyncReadBenchmark DATABASE LIST disk|memory|search COUNT`: prints the median and the 99th percentile of one read,
/// in microseconds. For `search`, LIST holds the words.
@main
enum ReadBenchmark {
  static func main() throws {
    let arguments = CommandLine.arguments
    guard arguments.count == 5, let count = Int(arguments[4]), count > 0 else { exit(2) }
    let (name, mode) = (arguments[2], arguments[3])
    let cache = try CacheReader(
      path: arguments[1], memory: MemoryLimits(count: mode == "memory" ? 100 : 0))
    let times = try (0..<count).map { _ in
      let start = ContinuousClock.now
      let found =
        try mode == "search" ? cache.search(name, limit: 30) : cache.list(name, page: 1)?.entries
      guard found?.count == 30 else { throw Failure(.missing, "expected 30 entries") }
      return start.duration(to: .now).seconds * 1e6
    }.sorted()
    print(times[count / 2], times[count * 99 / 100])
  }
}
