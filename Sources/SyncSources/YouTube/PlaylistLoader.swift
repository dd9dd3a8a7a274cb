import SyncCache
import SyncCore

/// Loads a playlist, or a channel's uploads.
///
/// An ordinary refresh costs one unit a page. The page confirms the titles of the videos that are stored, and only
/// those that are new, renamed or live are looked up, so an upload disturbs no other request's tag.
struct PlaylistLoader {
  let api: YouTubeAPI
  let request: PageRequest
  let fetcher: Fetcher

  /// The memo holds the channel's id and its uploads playlist, so a handle is resolved only once.
  func uploads(of name: String) async throws -> Batch {
    let memo = request.memo?.words ?? []
    var channel: Channel?
    if memo.count < 2 || request.isThorough {
      channel = try await api.channel(memo.first ?? name, fetcher: fetcher)
    }
    guard let id = channel?.id ?? memo.first, let uploads = channel?.uploads ?? memo.last,
      channel != nil || !request.isThorough
    else { throw Failure(.missing, "YouTube knows no channel \(name)") }

    var batch: Batch
    do {
      batch = try await playlist(uploads)
    } catch let failure as Failure where failure.kind == .missing {
      // A channel with no public video has no uploads playlist.
      let entry = try channel?.entry ?? fetcher.earlier(["channel:" + id]).values.first
      guard entry.flatMap({ JSON(text: $0.details) })?["video_count"].int == 0 else {
        throw failure
      }
      batch = Batch([])
    }
    (batch.memo, batch.title, batch.attachments) = (
      "\(id) \(uploads)", channel?.entry.title, channel.map { [$0.entry] }
    )
    return batch
  }

  func playlist(_ id: String) async throws -> Batch {
    let (listed, cursor) = try await walk(id)
    let earlier = request.isThorough ? [:] : try fetcher.earlier(listed.map(\.id))
    let unchanged = listed.reduce(into: [String: Entry]()) { unchanged, item in
      if let entry = earlier[item.id], item.confirms(entry) { unchanged[item.id] = entry }
    }
    let wanted = listed.map(\.id).filter { unchanged[$0] == nil }
    let fetched = try await api.videos(wanted, withStatistics: request.isThorough, fetcher: fetcher)
    let entries = unchanged.merging(fetched.map { ($0.id, $0) }) { _, new in new }
    return Batch(listed.compactMap { entries[$0.id] }, cursor: cursor)
  }

  /// A page token is only an offset, and videos come and go. So the cursor names the last page that was used, with a
  /// lone `-` for the first, and paging reads on from the last video that the list holds, wherever that now is.
  private func walk(_ playlist: String) async throws -> (items: [Item], cursor: String?) {
    let size = request.list.pageSize
    let held = Dictionary(zip(request.held, 0...)) { first, _ in first }
    var token = request.cursor == "-" ? nil : request.cursor
    var (items, furthest) = ([Item](), held.isEmpty ? 0 : -1)
    for step in 1...(request.cursor == nil ? request.pages : held.count / size + 20) {
      let json = try await api.playlistPage(playlist, token: token, size: size, fetcher: fetcher)
      for item in json["items"].array?.compactMap(Item.init) ?? [] {
        // A playlist may hold a video twice, so only one that is further down our list starts the page anew.
        if let position = held[item.id] {
          if position > furthest { (items, furthest) = ([], position) }
        } else if furthest >= 0, !items.contains(where: { $0.id == item.id }) {
          items.append(item)
        }
      }
      if step == 1, token != nil, furthest < 0 {
        token = nil
        continue
      }
      if request.cursor != nil, items.count > size {
        return (Array(items.prefix(size)), token ?? "-")
      }
      guard let next = json["nextPageToken"].string?.nonEmpty, next != token else {
        return (items, nil)
      }
      if request.cursor == nil ? step == request.pages : items.count == size { break }
      token = next
    }
    return (items, token ?? "-")
  }

  private struct Item {
    let id: String
    private let snippet: JSON

    /// Nil for a private or deleted video, which keeps its place in a playlist but loses its date.
    init?(_ json: JSON) {
      let details = json["contentDetails"]
      snippet = json["snippet"]
      guard let id = details["videoId"].string ?? snippet["resourceId"]["videoId"].string,
        YouTubeLink.isVideoID(id),
        !details["videoPublishedAt"].isNull
          || !["Private video", "Deleted video"].contains(snippet["title"].string)
      else { return nil }
      self.id = id
    }

    func confirms(_ entry: Entry) -> Bool {
      entry.title == snippet["title"].string
        && entry.text == snippet["description"].string?.nonEmpty
        && JSON(text: entry.details)?["live_status"].string == "none"
    }
  }
}
