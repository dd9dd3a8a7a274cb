import SyncCore

/// From two to fifty channels whose details come in one reply.
///
/// Their lists are refreshed at different times. So the first to want the reply asks for it, and
/// the others take that one for as long as its `lifetime` lasts.
struct ChannelGroup: Sendable {
  /// The keys of their lists: all ids, or all names.
  let keys: [String]
  let lifetime: Duration

  /// By the keys of the lists. A name has no id until its list is first loaded, so names are grouped
  /// apart, and the call for a group of ids is the same from the start.
  static func all(of keys: [String], lifetime: Duration) -> [String: ChannelGroup] {
    let kinds = Dictionary(grouping: keys, by: YouTubeLink.isChannelID).values
    let batches = kinds.flatMap(YouTubeAPI.batches).filter { $0.count > 1 }
    let groups = batches.map { ChannelGroup(keys: $0, lifetime: lifetime) }
    return Dictionary(groups.flatMap { group in group.keys.map { ($0, group) } }) { first, _ in
      first
    }
  }

  /// For the channel with this id, and the others whose ids are known.
  func call(to api: YouTubeAPI, with id: String, through fetcher: any Fetcher) async throws
    -> YouTubeAPI.Call<[String: Channel]>
  {
    let states = try await fetcher.states(ofLists: keys.filter { !YouTubeLink.isChannelID($0) })
    let ids = keys.compactMap {
      YouTubeLink.isChannelID($0) ? $0 : KnownChannel(state: states[$0])?.id
    }
    var call = api.channels((ids + [id]).unique())
    call.fetch.isShared = true
    call.fetch.lifetime = lifetime
    return call
  }
}
