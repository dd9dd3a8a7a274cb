import SyncHTTP
import SyncSources
import SyncStore

/// The fetched list that an entry is from. What the entry points to is fetched on its terms, also
/// for a filter.
struct Referrer: Sendable {
  let source: ConfiguredSource
  let configuredURL: WebURL

  /// Nil if the entry's source has left the config.
  init?(of entry: ListingTable.Links, under config: Config) {
    guard let source = config.source(named: entry.source) else { return nil }
    let ownURL = entry.kind == .url ? entry.url.flatMap { WebURL($0) } : nil
    let listURL = ownURL ?? entry.holder.flatMap(config.list(named:))?.definition.configuredURL
    self.source = source
    configuredURL = listURL ?? Self.commonURL(of: source) ?? .nowhere
  }

  /// For an entry that is on no list: any list's URL will do, if they all have one origin.
  private static func commonURL(of source: ConfiguredSource) -> WebURL? {
    let urls = source.lists.compactMap(\.definition.configuredURL)
    return Set(urls.map(\.origin)).count == 1 ? urls.first : nil
  }

  /// For the entry's image. On the list's own origin, it gets the list's login.
  func fetch(ofImage url: WebURL) -> Fetch {
    let url = url.revealingRandomParts(of: configuredURL)
    var fetch = Fetch(url.loggedIn(like: configuredURL))
    fetch.foundAt = configuredURL
    fetch.isDownload = true
    return fetch
  }

  /// For a page or a picture in it. It gets no credential of the list's.
  func fetch(ofLink url: WebURL) -> Fetch {
    var fetch = Fetch(url.revealingRandomParts(of: configuredURL))
    fetch.foundAt = WebURL(configuredURL.origin) ?? configuredURL
    fetch.isDownload = true
    return fetch
  }

  func reach(for url: String) -> FailedDownload.Reach {
    if source.allowsPrivateHosts { return .all }
    return WebURL(url)?.host == configuredURL.host ? .configuredHost : .none
  }
}
