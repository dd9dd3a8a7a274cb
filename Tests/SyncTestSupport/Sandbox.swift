import FoundationEssentials
import Glibc
import SyncCore
import SyncFakeOrigin
import SyncSQLite

/// A temporary folder with a config and a loopback origin.
package final class Sandbox: Sendable {
  package let folder: String
  package let origin: Origin

  package init() throws {
    var template = Array("/tmp/syncworker-test-XXXXXX".utf8CString)
    guard let made = mkdtemp(&template) else {
      throw Failure.system(.cache, "create a temporary folder")
    }
    folder = String(cString: made)
    chmod(folder, 0o755)
    origin = try Origin()
    try configure(["hn": hackerNews()])
  }

  deinit {
    origin.close()
    try? FileManager.default.removeItem(atPath: folder)
  }

  package var database: String { folder + "/cache/cache.db" }
  package var configPath: String { folder + "/config.json" }

  package func hackerNews(_ keys: JSON = [:]) -> JSON {
    (["type": "hackernews", "base_url": origin.url + "/v0"] as JSON).merging(keys)
  }

  package func youTube(_ keys: JSON) -> JSON {
    let base: JSON = [
      "type": "youtube", "base_url": origin.url + "/youtube/v3", "site_url": origin.url,
      "api_key": FakeYouTube.key,
    ]
    return base.merging(keys)
  }

  package func urls(_ paths: String..., keys: JSON = [:]) -> JSON {
    (["type": "urls", "urls": paths.map { origin.url + $0 }] as JSON).merging(keys)
  }

  /// A `feed` or a `json` source.
  package func source(_ type: String, _ path: String, _ keys: JSON = [:]) -> JSON {
    (["type": type, "url": origin.url + path] as JSON).merging(keys)
  }

  package func configure(_ sources: JSON, limits: JSON = [:], hosts: JSON = [:]) throws {
    let config: JSON = ["database": database, "limits": limits, "hosts": hosts, "sources": sources]
    try write(config.text, to: "config.json")
  }

  package func write(_ text: String, to name: String) throws {
    try Data(text.utf8).write(to: URL(filePath: "\(folder)/\(name)"))
  }

  package func rank(_ ids: some Sequence<Int>, in list: String = "top") {
    origin.hackerNews.withLock { $0.rankings[list] = Array(ids) }
  }

  package func change(item id: Int, _ members: JSON) {
    origin.hackerNews.withLock { $0.change(id, members) }
  }

  /// The values of a query of one column, as text and without NULLs.
  package func sql(_ query: SQL) throws -> [String] {
    try Connection(path: database, .readOnly).texts(query)
  }

  /// Whether any file of the cache holds this text. Another process looks, so that this one keeps its locks.
  package func stores(_ text: String) async throws -> Bool {
    try await Child(["grep", "-rqF", text, folder + "/cache"], in: self).finish().code == 0
  }
}

extension Sequence<Int> {
  package var ids: [String] { map(String.init) }
}

/// Waits for something that has no event of its own, and fails after half a minute.
package func eventually(_ condition: () throws -> Bool, line: Int = #line) async throws {
  let deadline = ContinuousClock.now + .seconds(30)
  while (try? condition()) != true {
    guard .now < deadline else {
      throw Failure(.cancelled, "the condition on line \(line) never held")
    }
    try await Alarm.sleep(for: .milliseconds(10))
  }
}
