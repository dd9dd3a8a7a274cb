import SyncCore
import SyncSources
import SyncStore

/// Finds what the names in a config's filters stand for, and compiles their SQL.
struct FilterResolver {
  private static let depthLimit = 32

  private let sources: [String: ConfiguredSource]
  private let lists: [String: ConfiguredList]
  /// All that stand in some `from`.
  private var memberNames: Set<String> = []
  private var resolved: [String: Filter] = [:]
  /// The filters that are being resolved, each for the one before it.
  private var chain: [String] = []

  init(sources: [String: ConfiguredSource], lists: [String: ConfiguredList]) {
    self.sources = sources
    self.lists = lists
    for case .filtered(let recipe) in lists.values.lazy.map(\.definition.making) {
      memberNames.formUnion(recipe.from.map(\.value))
    }
  }

  /// Nil for a list that is fetched.
  mutating func filter(for list: ConfiguredList) throws -> Filter? {
    if let known = resolved[list.name] { return known }
    switch list.definition.making {
    case .fetched:
      return nil
    case .newest(let keys):
      let members = keys.compactMap { lists[list.source.name(ofList: $0)] }
      resolved[list.name] = Filter(
        list, newestOf: members, isMember: memberNames.contains(list.name))
    case .filtered(let recipe):
      chain.append(list.name)
      defer { chain.removeLast() }
      resolved[list.name] = try filter(for: list, by: recipe)
    }
    return resolved[list.name]
  }

  private mutating func filter(for list: ConfiguredList, by recipe: FilterRecipe) throws -> Filter {
    var members: [Filter.Member] = []
    var filters: [Filter] = []
    var fetched: [ConfiguredList] = []
    for name in recipe.from.unique(by: \.value) {
      let source = sources[name.value]
      for member in try lists(named: name) {
        members.append(source == nil ? .list(member.name) : .listOfSource(member.name))
        if let filter = try filter(for: member, namedBy: name) {
          filters.append(filter)
        } else {
          fetched.append(member)
        }
      }
      if let source, source.keep != nil { members.append(.kept(source: source.name)) }
    }
    let query = FilterQuery(
      condition: try Self.compile(recipe.condition, as: .condition),
      order: try Self.compile(recipe.order, as: .order))
    return Filter(
      list, members: members, filters: filters, fetched: fetched, query: query,
      limit: recipe.limit, isUnique: recipe.isUnique, isMember: memberNames.contains(list.name))
  }

  /// A source's `latest` would add nothing to its other lists.
  private func lists(named name: FilterRecipe.Text) throws -> [ConfiguredList] {
    if let source = sources[name.value] {
      return source.lists.filter { !$0.isFilter || !source.traits.fetches }
    }
    if let list = lists[name.value] { return [list] }
    let others = (sources.keys.sorted() + lists.keys.sorted()).filter { $0 != chain.last }
    throw name.mistake(Failure.unknownName(name.value, among: others).description)
  }

  private mutating func filter(
    for member: ConfiguredList, namedBy name: FilterRecipe.Text
  ) throws -> Filter? {
    if let start = chain.firstIndex(of: member.name) {
      let cycle = (chain[start...] + [member.name]).joined(separator: " → ")
      throw name.mistake("a filter cannot be made of itself: \(cycle)")
    }
    let tooDeep = "filters may be nested \(Self.depthLimit) deep at most"
    guard chain.count <= Self.depthLimit else { throw name.mistake(tooDeep) }
    guard let filter = try filter(for: member) else { return nil }
    guard filter.depth < Self.depthLimit else { throw name.mistake(tooDeep) }
    return filter
  }

  private static func compile(
    _ text: FilterRecipe.Text?, as kind: FilterClause.Kind
  ) throws -> FilterClause? {
    guard let text else { return nil }
    do {
      return try FilterClause(kind, text.value)
    } catch {
      throw text.mistake("\(error)")
    }
  }
}
