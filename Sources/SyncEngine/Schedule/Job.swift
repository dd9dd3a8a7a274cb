import SyncCache
import SyncCore
import SyncSources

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
  /// Fetch one entry's image for a reader.
  case image(source: String, entryID: String)
  /// Fetch the images that a list lacks.
  case images(list: String, Trigger)
  /// Fetch one entry's article for a reader.
  case article(source: String, entryID: String)
  /// Fetch the articles that a list lacks, and their pictures.
  case articles(list: String, Trigger)
  /// Rebuild a list that is made of others.
  case rebuild(filter: String, Trigger)

  var trigger: Trigger {
    switch self {
    case .refresh(_, let trigger), .entries(_, _, let trigger): trigger
    case .images(_, let trigger), .articles(_, let trigger), .rebuild(_, let trigger): trigger
    case .more, .image, .article: .hand
    case .reorder: .stream
    }
  }

  /// The list whose entries this job asks its source for.
  var loadedList: String? {
    switch self {
    case .refresh(let list, _), .more(let list), .reorder(let list, _): list
    case .entries, .image, .images, .article, .articles, .rebuild: nil
    }
  }

  var rebuiltFilter: String? {
    if case .rebuild(let filter, _) = self { filter } else { nil }
  }

  var fetchesArticlesOfList: Bool {
    if case .articles = self { true } else { false }
  }

  /// What a report or the log calls it.
  var subject: String {
    switch self {
    case .refresh(let list, _), .more(let list), .reorder(let list, _), .rebuild(let list, _):
      return list
    case .entries(let source, let ids, _):
      let others = ids.count > 1 ? " and \(ids.count - 1) more" : ""
      return "\(source) \(ids.first ?? "")".shortened(to: 100) + others
    case .image(let source, let id):
      return "the image of \(source) \(id.shortened(to: 100))"
    case .images(let list, _):
      return "the images of \(list)"
    case .article(let source, let id):
      return "the article of \(source) \(id.shortened(to: 100))"
    case .articles(let list, _):
      return "the articles of \(list)"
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
    case .article where source != nil, .entry where source.map(config.getsOnlyArticle) == true:
      return [.article(source: name, entryID: request.id)]
    case .entry where source != nil:
      return [.entries(source: name, ids: [request.id], .hand)]
    case .image where source != nil:
      return [.image(source: name, entryID: request.id)]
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
    case .cancelImage: .image(source: name, entryID: id)
    case .cancelArticle: .article(source: name, entryID: id)
    default: nil
    }
  }
}

extension Config {
  /// Whether the article is all that can be fetched of one of a source's entries.
  fileprivate func getsOnlyArticle(of source: ConfiguredSource) -> Bool {
    !(source.loader is any SingleEntrySource) && wantsArticles(of: source)
  }
}
