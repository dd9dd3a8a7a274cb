import SyncCache
import SyncCore
import SyncSources
import SyncStore

/// Something for the worker to do. Lists and sources go by their names.
enum Job: Hashable, Sendable {
  /// Who wants it done.
  enum Trigger: Hashable, Sendable {
    case schedule
    /// A user's `once`, or a reader's request.
    case hand
    /// The origin has announced a change.
    case stream
  }

  /// Load a list anew.
  case refresh(list: String, Trigger)
  /// Append the next page.
  case more(list: String)
  /// Put a list in the order that a stream has announced, and fetch only what is not stored.
  case reorder(list: String, ids: [String])
  /// Load some entries without their lists. By hand, their threads come too.
  case entries(source: String, ids: [String], Trigger)
  /// Fetch one entry's image or article for a reader.
  case download(Download.Kind, source: String, entryID: String)

  var trigger: Trigger {
    switch self {
    case .refresh(_, let trigger), .entries(_, _, let trigger): trigger
    case .more, .download: .hand
    case .reorder: .stream
    }
  }

  /// The list whose entries this job asks its source for.
  var loadedList: String? {
    switch self {
    case .refresh(let list, _), .more(let list), .reorder(let list, _): list
    case .entries, .download: nil
    }
  }

  /// What a report or the log calls it.
  var subject: String {
    switch self {
    case .refresh(let list, _), .more(let list), .reorder(let list, _):
      return list
    case .entries(let source, let ids, _):
      let others = ids.count > 1 ? " and \(ids.count - 1) more" : ""
      return "\(source) \(ids.first ?? "")".shortened(to: 100) + others
    case .download(let kind, let source, let id):
      return "the \(kind.rawValue) of \(source) \(id.shortened(to: 100))"
    }
  }
}

extension Job {
  /// A filter is refreshed through its members.
  static func refreshing(_ lists: [ConfiguredList], under config: Config) -> [Job] {
    lists.flatMap(config.listsFetched).map(\.name).unique().map { .refresh(list: $0, .hand) }
  }

  /// What a reader's request calls for. Throws if it names something that the config lacks.
  static func serving(_ request: WorkerRequest, under config: Config) throws -> [Job] {
    let name = request.name
    let source = config.source(named: name)
    let list = config.list(named: name)
    switch request.kind {
    case .refresh where source != nil || list != nil,
      .once where source != nil || list != nil || name.isEmpty:
      return refreshing(try config.lists(named: name), under: config)
    case .more where list != nil:
      return list?.isFilter == false ? [.more(list: name)] : []
    case .article where source != nil, .entry where source.map(config.fetchable) == .article:
      return [.download(.article, source: name, entryID: request.id)]
    case .entry where source != nil:
      return [.entries(source: name, ids: [request.id], .hand)]
    case .image where source != nil:
      return [.download(.image, source: name, entryID: request.id)]
    case .cancelImage where source != nil, .cancelArticle where source != nil, .verify:
      return []
    default:
      throw Failure(.missing, "the worker has no list or source named \(name.quoted)")
    }
  }
}

extension WorkerRequest {
  /// The job that it asks to have cancelled.
  var cancelledJob: Job? {
    switch kind {
    case .cancelImage: .download(.image, source: name, entryID: id)
    case .cancelArticle: .download(.article, source: name, entryID: id)
    default: nil
    }
  }
}

extension Config {
  func fetchable(from source: ConfiguredSource) -> Fetchable {
    if source.loader is any SingleEntrySource { return .entry }
    return wantsArticles(of: source) ? .article : .nothing
  }
}
