import SyncCore
import SyncTestSupport
import Testing

struct UpgradeTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  /// It is killed at every seventh write, until it gets through.
  @Test(arguments: [1, 2]) func aKillLeavesTheOldFileOrTheNewOneWhole(format: Int) async throws {
    let dump = Path.folder(of: #filePath) + "/../SyncStoreTests/Formats/\(format).sql"
    let library = try #require(try await sandbox.preloading("killer")["LD_PRELOAD"])
    let script = """
      sqlite3 old.db <\(dump) && sqlite3 old.db 'PRAGMA journal_mode = WAL' >/dev/null
      look() { sqlite3 "$@" 'PRAGMA integrity_check' 'SELECT * FROM list_entries ORDER BY 1, 2' | md5sum; }
      dump() { sqlite3 "$1" .dump | md5sum; }
      shown=$(look old.db) stored=$(dump old.db) write=1 code=137
      while [ $code = 137 ]; do
        rm -rf cache; mkdir cache; cp old.db cache/cache.db
        KILL_AT_WRITE=$write LD_PRELOAD=\(library) syncworker get --offline http://127.0.0.1:1/ 2>/dev/null
        code=$? write=$((write + 7))
        format=$(sqlite3 cache/cache.db 'PRAGMA user_version')
        [ "$(look cache/cache.db)" = "$shown" ] || echo "other content before write $write"
        [ $format != \(format) ] || [ "$(dump cache/cache.db)" = "$stored" ] || echo "changed before write $write"
        echo $format $code
      done | uniq
      """
    let ends = try await sandbox.run("sh", "-c", script).output.trimmed.parts("\n")
    #expect(ends == ["\(format) 137", "3 137", "3 4"])
  }
}
