import FoundationEssentials
import SyncCore
import Testing

/// What each folder may not touch, as far as the compiler does not see to it.
struct ArchitectureTests {
  private static let sources = Path.folder(of: #filePath) + "/../../Sources"
  private static let sourceTypes = [
    "HackerNews", "hackernews", "YouTube", "youtube", "FeedSource", "JSONSource", "URLsSource",
  ]

  private static let pruning = ["Pruner", "pruner"]
  private static let deleting = [
    "space.delete", "deleteAllContent", "Sweeper", "beginClearing", "lists.reset",
  ]

  @Test(arguments: [
    ("SyncEngine", ["SyncSQLite", "usleep", "Task.sleep"] + sourceTypes),
    // Entries are deleted only through these, and so only by time, for room or by `clear`.
    ("SyncEngine/Config", deleting), ("SyncEngine/Refresh", deleting),
    ("SyncEngine/Fetch", deleting), ("SyncEngine/Downloads", deleting),
    ("SyncEngine/Filters", deleting), ("SyncEngine/Running", deleting),
    // Only the worker ends a cycle.
    ("SyncEngine/Refresh", pruning), ("SyncEngine/Fetch", pruning),
    ("SyncEngine/Downloads", pruning), ("SyncEngine/Live", pruning),
    ("SyncHTML", ["SyncHTTP", "SyncCache", "SyncSources", "SyncStore"]),
    ("SyncSources", ["CSyncXML", "SyncStore", "SyncSQLite", "CacheReader", "WallClock", "Date()"]),
    ("SyncStore", ["\nimport SyncSQLite", "SyncSources", "SyncHTTP"]),
    ("SyncCache", ["SyncHTML", "SyncHTTP", "SyncPresent", "CSyncEvent"]),
    ("SyncPresent", ["SyncSQLite", "SyncStore", "SyncHTTP", "SyncServer"]),
    ("SyncServer", ["SyncSQLite", "SyncStore", "SyncHTTP", "SyncEngine"]),
    ("SyncServer/Routes", ["CSyncEvent"]),
    ("SyncServer/Pages", ["CSyncEvent"]),
    ("syncworker", ["SyncSQLite"]),
    ("syncquery", ["SyncSQLite"]),
  ])
  func aFolderKeepsToItself(folder: String, forbidden: [String]) throws {
    let root = "\(Self.sources)/\(folder)"
    let files = try FileManager.default.subpathsOfDirectory(atPath: root)
    #expect(!files.isEmpty)
    for file in files where file.hasSuffix(".swift") {
      #expect(try Self.words(among: forbidden, in: "\(root)/\(file)") == [], "\(folder)/\(file)")
    }
  }

  @Test(arguments: [
    "Schedule/Agenda", "Schedule/Job", "Schedule/Schedule", "Schedule/Pace", "Schedule/Rhythm+Plan",
    "Schedule/Rhythm+Posts", "Refresh/Match",
    "Refresh/ArrivalDiff", "Fetch/Gate/Pause+Rules", "Fetch/Gate/QuotaDay", "Fetch/Gate/RateLimit",
    "Fetch/Gate/Turn", "Downloads/ArticleDecoder", "Downloads/FailedDownload+Rules",
    "Filters/FilterPlan", "Filters/FilterOrder", "Filters/Placement", "Config/Adoption/Heirs",
    "Prune/ClockTrust", "Prune/Occupancy", "Prune/SizeLimit", "Inbox/RequestLimiter",
  ])
  func aDecisionIsAFunctionOfValuesAndATime(file: String) throws {
    let effects = ["await ", "Tables", "WallClock", "Date()", "Glibc"]
    #expect(try Self.words(among: effects, in: "\(Self.sources)/SyncEngine/\(file).swift") == [])
  }

  private static func words(among words: [String], in path: String) throws -> [String] {
    let code = try File.read(userFile: path)[...]
    return words.filter { code.offset(of: $0) != nil }
  }
}
