import FoundationEssentials
import SyncCore
import Testing

/// What each folder may not touch, as far as the compiler does not see to it.
struct ArchitectureTests {
  private static let sources = Path.folder(of: #filePath) + "/../../Sources"
  private static let sourceTypes = [
    "HackerNews", "hackernews", "YouTube", "youtube", "FeedSource", "JSONSource", "URLsSource",
  ]

  private static let deleting = ["space.delete", "Sweeper", "beginClearing", "lists.reset"]

  @Test(arguments: [
    ("SyncEngine", ["SyncSQLite", "usleep", "Task.sleep"] + sourceTypes),
    ("SyncEngine/Plan", ["await ", "Tables", "WallClock", "Date()", "Glibc"]),
    ("SyncEngine/Decode", ["SyncStore"]),
    // Entries are deleted only through these, and so only by time, for room or by `clear`.
    ("SyncEngine/Commit", deleting), ("SyncEngine/Worker", deleting),
    ("SyncEngine/Fetch", deleting), ("SyncEngine/Follow", deleting),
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
      let code = try File.read(userFile: "\(root)/\(file)")[...]
      #expect(forbidden.filter { code.offset(of: $0) != nil } == [], "\(folder)/\(file)")
    }
  }
}
