import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

/// One run of `syncquery`, with the commands that read lists and entries.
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

  @discardableResult
  func print(json: @autoclosure () -> JSON, text: @autoclosure () -> [Line]) throws -> ExitCode {
    if invocation.has(.json) {
      try Terminal.print(json: json())
    } else {
      try Terminal.print(lines: text())
    }
    return .done
  }

  func lists() throws -> ExitCode {
    let lists = try allLists()
    return try print(json: lists.map(\.json).json, text: TextViews().table(of: lists))
  }

  func list() throws -> ExitCode {
    let name = invocation.argument(0)
    let limit = try invocation.count(.limit, least: 0) ?? .max
    guard let page = try cache.list(name, page: try invocation.count(.page, least: 1)) else {
      throw try absence(of: name)
    }
    return try print(json: page.json(limit: limit), text: TextViews().lines(of: page, limit: limit))
  }

  func show() throws -> ExitCode {
    let (source, id) = (invocation.argument(0), invocation.argument(1))
    guard let detail = try cache.entry(source: source, id: id) else {
      try requireSource(source)
      throw Failure(
        .missing,
        "\(source) has no entry \(id.quoted), or it has expired; `syncquery fetch` asks the worker for one"
      )
    }
    return try print(json: detail.json, text: TextViews().lines(of: detail))
  }

  func search() throws -> ExitCode {
    let found = try cache.search(
      invocation.arguments.joined(separator: " "),
      limit: try invocation.count(.limit, least: 0) ?? 50)
    if found.isEmpty { _ = try allLists() }
    return try print(json: found.map(\.json).json, text: TextViews().lines(of: found, from: 1))
  }

  func image() throws -> ExitCode {
    guard let image = try cache.image(at: invocation.argument(0)) else {
      _ = try allLists()
      throw Failure(.missing, "no image is saved for \(invocation.argument(0).quoted)")
    }
    if invocation.has(.json) {
      try Terminal.print(json: [
        "url": image.url, "content_type": image.contentType,
        "data": image.body.base64EncodedString(),
      ])
    } else if Terminal.isInteractive {
      throw Failure(
        .usage, "this would write an image to the terminal; redirect it to a file or a viewer")
    } else {
      try Terminal.write(Array(image.body))
    }
    return .done
  }

  /// Throws if there is no cache.
  func allLists() throws -> [ListSummary] {
    guard let lists = try cache.query({ try $0.lists(at: Date()) }) else { throw noCache }
    return lists
  }

  /// One list, or unless `exactly` is set all lists of a source.
  @discardableResult
  func lists(named name: String, exactly: Bool = false) throws -> [ListSummary] {
    let all = try allLists()
    let found = all.filter { $0.name == name || (!exactly && $0.source == name) }
    guard found.isEmpty else { return found }
    let members = all.filter { $0.source == name }.map(\.name)
    let choices =
      members.isEmpty ? ((exactly ? [] : all.map(\.source)) + all.map(\.name)).unique() : members
    throw Failure(.missing, "no list is named \(name.quoted); \(name.suggestion(from: choices))")
  }

  func requireSource(_ name: String) throws {
    guard let sources = try cache.query({ try $0.sourceNames() }) else {
      throw noCache
    }
    guard sources.contains(name) else {
      throw Failure(
        .missing, "no source is named \(name.quoted); \(name.suggestion(from: sources))")
    }
  }

  private func absence(of name: String) throws -> Failure {
    let list = try lists(named: name, exactly: true).first
    let state = list?.expiresAt.map { "expired " + TextViews().ago($0) } ?? "was never loaded"
    return Failure(
      .missing,
      "\(name) \(state)" + (list?.lastError.map { ": " + $0 } ?? "; run `syncworker once`"))
  }
}
