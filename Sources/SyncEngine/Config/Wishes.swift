import FoundationEssentials
import SyncCore
import SyncSources
import SyncStore

/// What is to be saved with the entries of a source or a filter.
struct Wishes: Sendable {
  static let keys = ["images", "articles"]
  private static let mostArticles = 100_000

  var wantsImages: Bool
  /// Of how many entries at the top of each list.
  var articleCount: Int

  init(_ config: ConfigValue) throws {
    wantsImages = try config["images"].bool() ?? false
    guard config["articles"].json.bool == nil else {
      throw config["articles"].mistake("expected the number of entries on each list, such as 30")
    }
    articleCount = try config["articles"].int(in: 0...Self.mostArticles) ?? 0
  }
}

extension Config {
  /// Whether a source or any filter over it does.
  func wantsArticles(of source: ConfiguredSource) -> Bool {
    source.wishes.articleCount > 0
      || filters.contains {
        $0.sources.contains(source.name) && $0.list.source.wishes.articleCount > 0
      }
  }
}

extension Tables {
  /// An entry that a reader asks about, and all that its source and the filters that show it want.
  func entryAndWishes(
    _ id: String, of source: ConfiguredSource, under config: Config, at now: Date
  ) throws -> (ListingTable.Links, Wishes) {
    guard let entry = try listings.links(ofEntry: id, of: source.name, at: now) else {
      throw Failure(.missing, "no entry \(id.quoted) is stored; refresh its list")
    }
    var wishes = source.wishes
    for filter in try listings.filters(showing: id, of: source.name).compactMap(
      config.source(named:))
    {
      wishes.wantsImages = wishes.wantsImages || filter.wishes.wantsImages
      wishes.articleCount = max(wishes.articleCount, filter.wishes.articleCount)
    }
    return (entry, wishes)
  }
}
