import SyncCore

/// What is remembered of a channel between refreshes, so that its name is resolved only once, and
/// the videos on its pages are looked for among its Shorts only once.
struct KnownChannel {
  let id: String
  /// The id of the playlist that holds all its videos.
  var uploads: String
  var shorts = ShortsSieve()
  /// That of the `PlaylistLoader` for its uploads.
  var playlistState: String?

  init(id: String) {
    self.id = id
    uploads = Self.playlist("UU", of: id)
  }

  init?(state: String?) {
    let (firstLine, rest) = (state ?? "").cut(at: "\n")
    var words = firstLine.words[...]
    guard let id = words.popFirst(), YouTubeLink.isChannelID(id), let uploads = words.popFirst()
    else { return nil }
    self.id = id
    self.uploads = uploads
    shorts = ShortsSieve(words: words)
    playlistState = rest
  }

  var state: String {
    ([id, uploads] + shorts.words).joined(separator: " ") + "\n" + (playlistState ?? "")
  }

  /// YouTube does not document this playlist, and a channel may lack it.
  var playlistOfShorts: String { Self.playlist("UUSH", of: id) }

  private static func playlist(_ prefix: String, of id: String) -> String {
    prefix + id.dropFirst("UC".count)
  }
}

extension KnownChannel {
  /// `resolve` gives the id for the path of a channel's page.
  init(
    for request: ListRequest, through fetcher: any Fetcher,
    resolving resolve: (String) async throws -> String?
  ) async throws {
    let name = request.list.key
    let named = YouTubeLink.isChannelID(name) ? KnownChannel(id: name) : nil
    if let known = KnownChannel(state: request.state) ?? named {
      self = known
      return
    }
    guard let id = try await resolve(name) else { throw Self.failure(forUnknown: name) }
    self.init(id: id)
    await fetcher.remember(state)
  }

  static func failure(forUnknown name: String) -> Failure {
    Failure(.missing, "YouTube knows no channel \(name)")
  }
}
