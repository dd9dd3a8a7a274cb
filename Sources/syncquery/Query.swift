import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

/// One run of `syncquery`, with what its commands share.
struct Query: Sendable {
  let invocation: Invocation
  let cache: CacheReader

  init(_ invocation: Invocation) throws {
    self.invocation = invocation
    cache = try CacheReader(path: invocation.value(.database), memory: MemoryLimits(count: 0))
  }

  var noCache: Failure {
    Failure(.missing, "there is no cache at \(cache.path) yet; run `syncworker once`")
  }

  func print(json: @autoclosure () -> JSON, text: @autoclosure () -> [Line]) throws {
    if invocation.has(.json) {
      try Terminal.print(json: json())
    } else {
      try Terminal.print(lines: text())
    }
  }

  /// Throws if there is no cache.
  func allLists() throws -> [ListSummary] {
    guard let lists = try cache.listsIfCacheExists() else { throw noCache }
    return lists
  }

  func requireCache() throws {
    _ = try allLists()
  }

  @discardableResult
  func requireList(_ name: String) throws -> ListSummary {
    try requireList(name, among: allLists())
  }

  @discardableResult
  func requireList(_ name: String, among all: [ListSummary]) throws -> ListSummary {
    if let list = all.first(where: { $0.name == name }) { return list }
    let listsOfSource = all.filter { $0.source == name }
    guard !listsOfSource.isEmpty else { throw unknownList(name, choices: all.map(\.name)) }
    let mixedFirst = listsOfSource.filter(\.isMixed) + listsOfSource.filter { !$0.isMixed }
    let choices = name.suggestion(from: mixedFirst.map(\.name))
    throw Failure(.missing, "no list is named \(name.quoted), which is a source; \(choices)")
  }

  /// One list, or all lists of a source.
  @discardableResult
  func requireLists(_ name: String) throws -> [ListSummary] {
    let all = try allLists()
    let found = all.filter { $0.name == name || $0.source == name }
    guard !found.isEmpty else {
      let choices = all.map(\.source) + all.map(\.name)
      throw unknownList(name, choices: choices.unique())
    }
    return found
  }

  func requireSource(_ name: String) throws {
    guard let sources = try cache.sourceNames() else {
      throw noCache
    }
    guard sources.contains(name) else {
      let suggestion = name.suggestion(from: sources)
      throw Failure(.missing, "no source is named \(name.quoted); \(suggestion)")
    }
    if try allLists().contains(where: { $0.name == name && $0.isMixed }) {
      throw Failure(.missing, "\(name) is a filter; name the source that the entry comes from")
    }
  }

  private func unknownList(_ name: String, choices: [String]) -> Failure {
    Failure(.missing, "no list is named \(name.quoted); \(name.suggestion(from: choices))")
  }
}
