import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// What is to be saved with the entries of a source or a filter.
struct PrefetchSettings: Sendable {
  static let keys = ["images", "articles"]
  private static let mostArticles = 100_000

  var wantsImages: Bool
  /// Of how many entries at the top of each list.
  var articleCount: Int

  var wantsArticles: Bool { articleCount > 0 }
  var wantsAny: Bool { wantsImages || wantsArticles }

  init(_ config: ConfigValue) throws {
    wantsImages = try config["images"].bool() ?? false
    guard config["articles"].json.bool == nil else {
      throw config["articles"].mistake("expected the number of entries on each list, such as 30")
    }
    articleCount = try config["articles"].int(in: 0...Self.mostArticles) ?? 0
  }
}

extension Config {
  /// Changes with what any source wants downloaded.
  var downloadDigest: String {
    let wanting = sources.filter(\.prefetch.wantsAny)
    let lines = wanting.map { "\($0.name) \($0.prefetch.articleCount) \($0.prefetch.wantsImages)" }
    return Checksum(lines.joined(separator: "\n")).hex
  }

  /// Whether a source or any filter over it does.
  func wantsArticles(of source: ConfiguredSource) -> Bool {
    let above = filters.filter { $0.sources.contains(source.name) }.map(\.list.source)
    return ([source] + above).contains { $0.prefetch.wantsArticles }
  }
}

extension Tables {
  /// An entry that a reader asks about, and all that its source and the filters that show it want.
  func entryWithPrefetchSettings(
    _ id: String, of source: ConfiguredSource, under config: Config, at now: Date
  ) throws -> (ListingTable.Links, PrefetchSettings) {
    guard let entry = try listings.links(ofEntry: id, of: source.name, at: now) else {
      throw Failure(.missing, "no entry \(id.quoted) is stored; refresh its list")
    }
    var settings = source.prefetch
    let names = try listings.filters(showing: id, of: source.name)
    for filter in names.compactMap(config.source(named:)) {
      settings.wantsImages = settings.wantsImages || filter.prefetch.wantsImages
      settings.articleCount = max(settings.articleCount, filter.prefetch.articleCount)
    }
    return (entry, settings)
  }
}
