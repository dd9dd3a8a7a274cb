import SyncCore

/// Finds which videos of a playlist a request wants.
///
/// A page token is only an offset, and videos come and go. So the cursor names the last page that
/// was used, and paging reads on from the last video that the list holds, wherever that now is.
struct PlaylistWalk {
  struct Listing {
    private(set) var items: [PlaylistPage.Item] = []
    var cursor: String?
    /// Those of the pages that were read from the top.
    var tokens: [String?] = []
    private var ids: Set<String> = []

    /// A playlist may hold a video twice.
    mutating func add(_ item: PlaylistPage.Item) {
      if ids.insert(item.id).inserted { items.append(item) }
    }

    /// Those of some videos, by id, that need no looking up.
    func confirmed(among videos: [String: Draft]) -> [String: Draft] {
      var confirmed: [String: Draft] = [:]
      for item in items {
        if let video = videos[item.id], item.confirms(video.entry) { confirmed[item.id] = video }
      }
      return confirmed
    }

    /// The first videos alone, with a cursor at the page that has this token.
    func ending(after count: Int = .max, onPage token: String?) -> Listing {
      var listing = self
      listing.items = Array(items.prefix(count))
      listing.cursor = token ?? PlaylistWalk.firstPageCursor
      return listing
    }
  }

  /// The first page has no token.
  private static let firstPageCursor = "-"
  /// How many pages may have been added above ours since the last refresh.
  private static let extraPages = 20

  let playlist: String
  let api: YouTubeAPI
  let fetcher: any Fetcher
  let request: ListRequest
  /// Those that are kept off the list. A further page is made up without them.
  let unwantedIDs: Set<String>

  private var pageSize: Int {
    request.list.isKeptWhole ? YouTubeAPI.batchSize : request.list.pageSize
  }

  func listing() async throws -> Listing {
    guard let cursor = request.cursor else { return try await firstPages() }
    return try await pageAfterHeld(from: cursor == Self.firstPageCursor ? nil : cursor)
  }

  func hasSamePages(as outline: PlaylistOutline) async throws -> Bool {
    guard request.isAsLastLoaded else { return false }
    return try await fetcher.areUnchanged(outline.tokens.map(page))
  }

  private func firstPages() async throws -> Listing {
    var listing = Listing()
    var token: String?
    for number in 1...request.pages {
      let page = try await load(token)
      listing.tokens.append(token)
      for item in page.items { listing.add(item) }
      guard let next = page.nextToken, next != token else { return listing }
      if number < request.pages { token = next }
    }
    return listing.ending(onPage: token)
  }

  private func pageAfterHeld(from start: String?) async throws -> Listing {
    let positions = Dictionary(zip(request.heldIDs, 0...)) { first, _ in first }
    var listing = Listing()
    var token = start
    // The position of the last held video that has been met. Only what follows one is wanted.
    var furthest: Int? = positions.isEmpty ? 0 : nil
    for step in 1...((positions.count + unwantedIDs.count) / pageSize + Self.extraPages) {
      let page = try await load(token)
      for item in page.items where !unwantedIDs.contains(item.id) {
        guard let position = positions[item.id] else {
          if furthest != nil { listing.add(item) }
          continue
        }
        // A second copy of a video from higher up does not start the page anew.
        if let furthest, position <= furthest { continue }
        furthest = position
        listing = Listing()
      }
      let hasLostItsPlace = step == 1 && token != nil && furthest == nil
      if hasLostItsPlace {
        token = nil
        continue
      }
      if listing.items.count > pageSize { break }
      guard let next = page.nextToken, next != token else { return listing }
      if listing.items.count == pageSize { break }
      token = next
    }
    return listing.ending(after: pageSize, onPage: token)
  }

  private func load(_ token: String?) async throws -> PlaylistPage {
    try await fetcher.load(page(token)).content
  }

  private func page(_ token: String?) -> YouTubeAPI.Call<PlaylistPage> {
    api.page(ofPlaylist: playlist, token: token, size: pageSize)
  }
}
