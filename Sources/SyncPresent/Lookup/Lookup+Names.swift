import SyncCache
import SyncCore

// Checks the names that people type, and suggests what they may have meant.
extension Lookup {
  /// A damaged cache cannot tell, and must not keep a request from the worker that will rebuild it.
  package func requireSubject(of request: WorkerRequest) throws {
    try cache.unlessDamaged {
      switch request.kind {
      case .entry: try requireFetchable(request.id, from: request.name)
      case .more: try requireList(request.name)
      default: try requireLists(request.name)
      }
    }
  }

  @discardableResult
  package func requireList(_ name: String) throws -> ListSummary {
    try requireList(name, among: lists())
  }

  @discardableResult
  package func requireList(_ name: String, among all: [ListSummary]) throws -> ListSummary {
    if let list = all.first(where: { $0.name == name }) { return list }
    let listsOfSource = all.filter { $0.source == name }
    guard !listsOfSource.isEmpty else { throw unknownList(name, choices: all.map(\.name)) }
    let choices = name.suggestion(from: listsOfSource.mixedFirst.map(\.name))
    throw Absence(.unknown, "no list is named \(name.quoted), which is a source; \(choices)")
  }

  /// One list, or all lists of a source.
  @discardableResult
  package func requireLists(_ name: String) throws -> [ListSummary] {
    let all = try lists()
    let found = all.filter { $0.name == name || $0.source == name }
    guard !found.isEmpty else {
      let choices = all.map(\.source) + all.map(\.name)
      throw unknownList(name, choices: choices.unique())
    }
    return found
  }

  package func requireSource(_ name: String) throws {
    guard let sources = try cache.sourceNames() else {
      throw noCache
    }
    guard sources.contains(name) else {
      let suggestion = name.suggestion(from: sources)
      throw Absence(.unknown, "no source is named \(name.quoted); \(suggestion)")
    }
    if try lists().contains(where: { $0.name == name && $0.isMixed }) {
      throw Absence(.unknown, "\(name) is a filter; name the source that the entry comes from")
    }
  }

  private func requireFetchable(_ id: String, from source: String) throws {
    try requireSource(source)
    switch try cache.fetchable(from: source) {
    case .nothing:
      let remedy =
        "`syncquery refresh` asks for its lists, and \"articles\" saves the pages that they link to"
      throw Absence(.unknown, "\(source) cannot fetch a single entry; \(remedy)")
    case .article where try cache.storedEntry(EntryKey(source: source, id: id))?.entry.url == nil:
      throw Absence(
        .unknown, "\(source) can fetch only an article, and has no entry \(id.quoted) with a link")
    default:
      break
    }
  }

  private func unknownList(_ name: String, choices: [String]) -> Absence {
    Absence(.unknown, "no list is named \(name.quoted); \(name.suggestion(from: choices))")
  }
}
