import SyncCore
import SyncStore

/// How a list is made of others: by a user's `filter`, or as a source's `latest`.
final class Filter: Sendable {
  enum Member: Hashable, Sendable {
    case list(String)
    /// A list that comes with its whole source, and so is offered for as long as that keeps it.
    case listOfSource(String)
    /// The entries that have left a source's lists, and that it keeps.
    case kept(source: String)
  }

  private static let lengthOfLatest = 100

  let list: ConfiguredList
  let members: [Member]
  let query: FilterQuery
  let limit: Int?
  let isUnique: Bool
  /// Whether another filter is made of it.
  let isMember: Bool
  /// The filters that it is made of, however indirectly. Each comes after those that it needs.
  let upstream: [Filter]
  /// The lists that are fetched for it, also through those filters.
  let fetchedLists: [ConfiguredList]
  /// Those of all these lists, and its own.
  let sources: Set<String>
  /// One for a filter that is made of fetched lists alone.
  let depth: Int

  /// `filters` and `fetched` are the lists among its members.
  init(
    _ list: ConfiguredList, members: [Member], filters: [Filter], fetched: [ConfiguredList],
    query: FilterQuery, limit: Int?, isUnique: Bool, isMember: Bool
  ) {
    self.list = list
    self.members = members
    self.query = query
    self.limit = limit
    self.isUnique = isUnique
    self.isMember = isMember
    upstream = filters.flatMap { $0.upstream + [$0] }.unique(by: \.name)
    fetchedLists = (fetched + filters.flatMap(\.fetchedLists)).unique(by: \.name)
    sources = Set(([list] + upstream.map(\.list) + fetchedLists).map(\.source.name))
    depth = 1 + (filters.map(\.depth).max() ?? 0)
  }

  convenience init(_ list: ConfiguredList, newestOf lists: [ConfiguredList], isMember: Bool) {
    self.init(
      list, members: lists.map { .list($0.name) }, filters: [], fetched: lists,
      query: FilterQuery(condition: nil, order: nil), limit: Self.lengthOfLatest, isUnique: false,
      isMember: isMember)
  }

  var name: String { list.name }

  /// Whether other entries can keep one off it.
  var isLimited: Bool {
    (upstream + [self]).contains { $0.limit != nil || $0.query.picksByPosition }
  }
}
