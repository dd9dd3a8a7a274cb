import FoundationEssentials
import Glibc
import SyncCore

/// `SyncRhythmBenchmark INTERVAL [FILE]`: compares the feeds' own rhythms with a fixed interval.
///
/// FILE has a line for each feed, with the times of its posts in Unix seconds. Its last 18 days are
/// replayed, and all but the first four count. Earlier posts are what a feed shows at its first load.
@main
enum RhythmBenchmark {
  private static let learningTime = Duration.days(4)
  private static let measuredTime = Duration.days(14)

  static func main() {
    do {
      try run(Array(CommandLine.arguments.dropFirst()))
    } catch {
      let message = "\(error)".printableLine + "\n"
      write(STDERR_FILENO, message, message.utf8.count)
      exit(2)
    }
  }

  private static func run(_ arguments: [String]) throws {
    guard arguments.count <= 2, let interval = arguments.first.flatMap(Duration.init(parsing:)),
      (Replay.step...Duration.days(1)).contains(interval)
    else { throw Failure(.usage, "give an interval from 5m to 1d, and at most one file") }
    var madeUp = MadeUpFeeds(from: Date(unixSeconds: 0), days: 200, seed: 1)
    let feeds = try arguments.dropFirst().first.map(feeds(in:)) ?? madeUp.subscriptions(count: 300)

    let last = feeds.compactMap(\.last?.appearsAt).max() ?? Date(unixSeconds: 0)
    // Cron comes at whole minutes.
    let end = Date(unixSeconds: last.unixSeconds - last.unixSeconds % Replay.step.wholeSeconds)
    let measured = end - measuredTime..<end
    let replay = Replay(
      feeds: feeds, period: measured.lowerBound - learningTime..<end + interval * 4,
      meanInterval: interval)
    for (name, requests) in [("fixed", replay.fixedRequests()), ("rhythm", replay.requests())] {
      guard let figures = Figures(of: requests, for: feeds, in: measured) else {
        throw Failure(.usage, "there are too few posts in the last \(measuredTime.brief)")
      }
      print("\(name): \(line(of: figures))")
    }
  }

  private static func feeds(in path: String) throws -> [[Replay.Post]] {
    let lines = try File.readText(userFile: path).split(whereSeparator: \.isNewline)
    let feeds = try lines.map { line in
      try line.split { $0.isWhitespace || $0 == "," }.map { word in
        guard let seconds = UInt32(word) else {
          throw Failure(.usage, "\(path): \(String(word).quoted) is not a time in Unix seconds")
        }
        return Date(unixSeconds: Int(seconds))
      }
    }
    return feeds.filter { !$0.isEmpty }.map { $0.sorted().map(Replay.Post.init) }
  }

  private static func line(of figures: Figures) -> String {
    func rounded(_ value: Double) -> Double { (value * 10).rounded() / 10 }
    func minutes(_ time: Duration) -> String { "\(rounded(time / .minutes(1))) min" }
    return """
      \(rounded(figures.requestsPerFeedAndDay)) requests a day for each feed; a post waits \
      \(minutes(figures.meanDelay)), and 95% at most \(minutes(figures.usualDelay)); the average \
      feed's \(minutes(figures.delayOfAverageFeed)); longest gap \(minutes(figures.longestGap))
      """
  }
}
