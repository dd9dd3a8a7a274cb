import Glibc
import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// The real worker with too few descriptors, too little disk, or too much to hold in memory.
struct CapacityTests {
  static let mayMount: ConditionTrait = .enabled("needs the right to mount") {
    try await Sandbox().run("unshare", "-rm", "mount", "-t", "tmpfs", "x", ".").code == 0
  }

  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func onSmallDisk(megabytes: Int, _ script: String) async throws -> Child.Result {
    let mount = "mkdir cache && mount -t tmpfs -o size=\(megabytes)m x cache || exit\n"
    return try await sandbox.run("unshare", "-rm", "sh", "-c", mount + script)
  }

  @Test func moreSourcesThanDescriptorsWaitTheirTurn() async throws {
    let origins = try (1...5).map { _ in try Origin() }
    defer { for origin in origins { origin.close() } }
    let sources = (0..<200).map { number in
      let url = "\(origins[number % origins.count].url)/\(number)"
      return JSON.Member("s\(number)", ["type": "urls", "urls": [url]])
    }
    for origin in origins { origin.route("/*", reply: Reply("a")) }
    try sandbox.configure(.object(sources))
    let result = try await sandbox.run("prlimit", "--nofile=80", "syncworker", "once", "-q")
    #expect(result.errors == "" && result.code == 0)
  }

  @Test func tooFewDescriptorsForAnyRequestAreRefused() async throws {
    let result = try await sandbox.run("prlimit", "--nofile=16", "syncworker", "once", "-q")
    #expect(result.code == 2 && result.errors.contains("ulimit -n"), "\(result)")
    let least = try await sandbox.run("prlimit", "--nofile=32", "syncworker", "once", "-q")
    #expect(least.code == 0, "\(least)")
  }

  @Test func requestsThatWaitForADescriptorHeedAPauseThatBeginsMeanwhile() async throws {
    sandbox.origin.route("/*", reply: Reply("", status: 429, headers: ["Retry-After": "3600"]))
    let sources = (1...60).map { JSON.Member("s\($0)", sandbox.source("feed", "/\($0)")) }
    try sandbox.configure(.object(sources))
    #expect(try await sandbox.run("prlimit", "--nofile=100", "syncworker", "once", "-q").code == 1)
    #expect((1...12).contains(sandbox.origin.requests().count))
  }

  @Test func aStalledHostKeepsNoOtherFeedOfItsSourceWaiting() async throws {
    let stalled = try Origin()
    defer { stalled.close() }
    stalled.route("/*", reply: .stall)
    sandbox.publish("quick", posts: [1])
    let outlines = (1...100).map { #"<outline text="f\#($0)" xmlUrl="\#(stalled.url)/\#($0)"/>"# }
    let quick = #"<outline text="quick" xmlUrl="\#(sandbox.origin.url)/quick"/>"#
    try sandbox.write("<opml><body>\(outlines.joined())\(quick)</body></opml>", to: "s.opml")
    try sandbox.configure(["s": ["type": "feed", "opml": "s.opml", "timeout": "1h"] as JSON])
    let worker = try Child(["syncworker", "once"], in: sandbox)
    try await eventually { try sandbox.ids("s/quick")?.count == 1 }
    worker.signal(SIGKILL)
  }

  /// A body of 900 KB waits for its source's other URL. With 20 MB, the spool overflows.
  @Test(arguments: [
    (40, 8_000_000, 200, "1GB"), (40, 8_000_000, 410, "1GB"), (40, 8_000_000, 200, "20MB"),
    (250, 900_000, 200, "1GB"),
  ])
  func manyLargeBodiesAreNeverInMemoryTogether(
    count: Int, size: Int, status: Int, maxSize: String
  ) async throws {
    let body = [UInt8](repeating: 0x78, count: size)
    sandbox.origin.route("/*", reply: Reply(bytes: body, status: status))
    let slow = try Origin()
    defer { slow.close() }
    slow.route("/*", reply: .stall)
    let sources = (1...count).map { number in
      let urls = ["\(sandbox.origin.url)/\(number)", "\(slow.url)/\(number)"]
      return JSON.Member("s\(number)", ["type": "urls", "urls": urls, "timeout": "1h"])
    }
    try sandbox.configure(.object(sources), limits: ["max_size": maxSize])
    let worker = try Child(["syncworker", "once", "--verbose"], in: sandbox)
    try await eventually {
      worker.errors.parts("\n").count { $0.contains(": \(status) ") } == count
    }
    #expect(try worker.peakMemory() < 200_000_000)
    worker.signal(SIGKILL)
  }

  @Test(mayMount, arguments: ["clear", "clear s", "prune"])
  func aDiskThatSomethingElseHasFilledIsGivenItsRoomBack(command: String) async throws {
    try sandbox.configure(
      ["s": sandbox.feeds(8, posts: 40, size: 10_000)], limits: ["max_responses": 0])
    let script = """
      syncworker once -q && cat /dev/zero >cache/filler 2>/dev/null
      sed -i 's/"max_responses":0/"max_size":"570KB"/' config.json
      syncworker \(command) -q; echo $? $(( $(stat -c %s cache/cache.db) / 570000 ))
      """
    let result = try await onSmallDisk(megabytes: 40, script)
    #expect(result.output.words == ["0", "0"], "\(result)")
  }

  @Test(mayMount) func aLowerMaxAgeFreesAFullDiskOfManySmallEntries() async throws {
    sandbox.origin.serve("/items", (1...40_000).map { ["id": $0] as JSON }.json.text)
    try sandbox.configure(["s": sandbox.source("json", "/items")], limits: ["max_age": "1d"])
    let script = """
      syncworker once -q && cat /dev/zero >cache/filler 2>/dev/null
      sed -i 's/"1d"/"1s"/' config.json; sleep 1
      syncworker prune -q; echo $?
      arrivals=$(sqlite3 -readonly cache/cache.db "SELECT sum(pgsize) FROM dbstat('main') WHERE name GLOB 'arrival*'")
      echo $(( ($(stat -c %s cache/cache.db) - arrivals) / 600000 ))
      """
    // The memory of arrivals outlasts the entries.
    let result = try await onSmallDisk(megabytes: 40, script)
    #expect(result.output.words == ["0", "0"], "\(result)")
  }

  /// Its entries lie all over the filter, so the first steps do not fit, and nor does a merge of the
  /// search index. A smaller ballast stands in for a larger cache.
  @Test(mayMount) func aSourceWithALongFilterIsClearedFromAFullDiskInFewSteps() async throws {
    let items = (1...20_000).map {
      item("\($0)", ["text": "a b c", "score": $0 * 7919 % 20_000])
    }
    sandbox.offer("s", items)
    sandbox.offer("t", "other")
    try sandbox.configure(
      [
        "s": sandbox.api("s"), "t": sandbox.api("t"),
        "f": filter(from: "s", keys: ["order_by": "score"]),
      ],
      limits: ["max_responses": 0])
    let script = """
      syncworker once -q t && syncworker once -q && syncworker prune -q
      truncate -s 356K cache/cache.db-ballast
      cat /dev/zero >cache/filler 2>/dev/null
      syncworker clear s --verbose >/dev/null 2>log; echo $? $(grep -c 'no room' log)
      """
    let words = try await onSmallDisk(megabytes: 20, script).output.words.compactMap { Int($0) }
    #expect(words.first == 0 && (1...200).contains(words.last ?? 0), "\(words)")
  }

  @Test(mayMount) func aDiskThatTheWorkerHasFilledIsOneMessageAndCanBeCleared() async throws {
    try sandbox.configure(["s": sandbox.feeds(30, posts: 10, size: 10_000)])
    let script = """
      syncworker once -q 2>errors; echo $? $(wc -l <errors)
      cat /dev/zero >cache/filler 2>/dev/null
      syncworker clear -q; echo $? $(( $(stat -c %s cache/cache.db) / 500000 ))
      """
    #expect(try await onSmallDisk(megabytes: 9, script).output.words == ["3", "1", "0", "0"])
  }

  @Test(mayMount) func refreshesThatFailOnAFullDiskLeaveTheBallastForClearing() async throws {
    try sandbox.configure(
      ["s": sandbox.feeds(30, posts: 10, size: 10_000)], limits: ["max_size": "4MB"])
    let script = """
      syncworker once -q 2>/dev/null
      for size in 5MB 6MB 7MB; do
        cat /dev/zero >>cache/filler 2>/dev/null
        sed -i "s/[0-9]MB/$size/" config.json; syncworker once -q 2>/dev/null
      done
      cat /dev/zero >>cache/filler 2>/dev/null
      syncworker clear -q; echo $? $(( $(stat -c %s cache/cache.db) / 500000 ))
      """
    let result = try await onSmallDisk(megabytes: 20, script)
    #expect(result.output.words == ["0", "0"], "\(result)")
  }

  @Test(mayMount) func anEntryThatAFullDiskCannotDeleteIsAnErrorAndGoesLater() async throws {
    let words = (1...150_000).map { String($0 * 7919, radix: 36) }.joined(separator: " ")
    sandbox.origin.serve("/items", ([["id": 1, "title": words] as JSON]).json.text)
    let source = sandbox.source("json", "/items")
    try sandbox.configure(["s": source], limits: ["max_responses": 0])
    let script = """
      syncworker once -q && syncworker prune -q && cat /dev/zero >cache/filler 2>/dev/null
      timeout 20 syncworker clear -q s 2>errors; echo $? $(grep -c 'disk is full' errors)
      rm cache/filler; syncworker prune -q; sqlite3 cache/cache.db 'SELECT count(*) FROM entry'
      """
    let result = try await onSmallDisk(megabytes: 30, script)
    #expect(result.output.words == ["3", "1", "0"], "\(result)")
  }

  @Test(mayMount) func anUpgradeThatLacksRoomLeavesTheOldFileAsItWas() async throws {
    let dump = Path.folder(of: #filePath) + "/../SyncStoreTests/Formats/1.sql"
    let script = """
      sqlite3 cache/cache.db <\(dump) && sqlite3 cache/cache.db 'PRAGMA journal_mode = WAL' >/dev/null
      head -c 50000 /dev/zero >cache/room; cat /dev/zero >cache/filler 2>/dev/null; rm cache/room
      state() { sqlite3 -readonly cache/cache.db 'PRAGMA user_version' 'PRAGMA integrity_check'; }
      syncworker clear -q hn/new 2>errors; echo $? $(grep -c 'disk is full.*Free about' errors) $(state)
      sqlite3 -readonly cache/cache.db "SELECT count(*) FROM entry_search('sqlite')"
      rm cache/filler; syncworker get -q \(sandbox.origin.url)/v0/item/1.json >/dev/null; state
      """
    let result = try await onSmallDisk(megabytes: 4, script)
    #expect(result.output.words == ["3", "1", "1", "ok", "1", "3", "ok"], "\(result)")
  }
}
