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
    let holder = entry.holder.flatMap(config.list(named:))
    guard let list = holder ?? config.source(named: entry.source)?.lists.first,
      let configuredURL = list.definition.configuredURL
    else { return nil }
    source = list.source
    self.configuredURL = configuredURL
  }

  /// For the entry's image. On the list's own origin, it gets the list's login.
  func fetch(ofImage url: WebURL) -> Fetch {
    var fetch = Fetch(url.loggedIn(like: configuredURL), stopsWhenGone: true)
    fetch.foundAt = configuredURL
    fetch.isFollowUp = true
    return fetch
  }

  /// For a page or a picture in it. Nothing of the list's URL counts but its origin.
  func fetch(ofLink url: WebURL) -> Fetch {
    var fetch = Fetch(url)
    fetch.foundAt = WebURL(configuredURL.origin) ?? configuredURL
    fetch.isFollowUp = true
    return fetch
  }

  func reach(for url: String) -> MissingArticle.Reach {
    if source.allowsPrivateHosts { return .all }
    return WebURL(url)?.host == configuredURL.host ? .configuredHost : .none
  }
}
