import SyncCache
import SyncCore

/// Loads a playlist, or a channel's uploads.
///
/// A light refresh costs one unit a page. The page confirms the titles of the videos that are
/// stored, and only those that are new, renamed or live are looked up, so an upload disturbs no
/// other request's tag.
struct PlaylistLoader {
  /// What is remembered of a channel between refreshes, so that a handle is resolved only once.
  private struct KnownChannel {
    let id: String
    let uploads: String

    init(_ channel: Channel) {
      id = channel.id
      uploads = channel.uploads
    }

    init?(sourceState: String?) {
      guard let words = sourceState?.words, words.count == 2 else { return nil }
      id = words[0]
      uploads = words[1]
    }

    var sourceState: String { "\(id) \(uploads)" }
  }

  let api: YouTubeAPI
  let fetcher: any Fetcher
  let request: ListRequest

  func areUploadsUnchanged() async throws -> Bool {
    guard let known = KnownChannel(sourceState: request.sourceState) else { return false }
    if request.isFull, try await !isUnchanged(channel: known) { return false }
    return try await isUnchanged(playlist: known.uploads)
  }

  func isUnchanged(playlist id: String) async throws -> Bool {
    guard let outline = storedOutline, request.isFull || outline.isSettled,
      try await walk(id).hasSamePages(as: outline)
    else { return false }
    guard request.isFull else { return true }
    return try await videoLoader.areUnchanged(outline.videoIDs, withCounts: true)
  }

  /// `name` is a channel's id or its handle.
  func uploads(of name: String) async throws -> Batch {
    let known = KnownChannel(sourceState: request.sourceState)
    if let known, let stored = request.reusableEntries {
      return try await uploads(of: known) { stored["channel:" + known.id]?.entry }
    }
    if let known, try await isUnchanged(channel: known) {
      var batch = try await uploads(of: known) { try await lookUp(known.id)?.entry }
      batch.confirmsAttachments = true
      return batch
    }
    guard let channel = try await lookUp(known?.id ?? name) else {
      throw Failure(.missing, "YouTube knows no channel \(name)")
    }
    var batch = try await uploads(of: KnownChannel(channel)) { channel.entry }
    batch.title = channel.entry.title
    batch.attachments = [Draft(channel.entry)]
    return batch
  }

  func playlist(_ id: String) async throws -> Batch {
    // A full refresh wants only the ids, so an unchanged page need not have been saved.
    if request.isFull, var outline = storedOutline, try await walk(id).hasSamePages(as: outline) {
      let drafts = try await videos(outline.videoIDs, reusing: [:])
      let areAllSettled = outline.videoIDs.allSatisfy { drafts[$0]?.entry.isSettledVideo == true }
      outline.isSettled = outline.isSettled && areAllSettled
      return batch(of: drafts, as: outline)
    }
    let listing = try await walk(id).listing()
    let confirmed = listing.confirmed(among: request.reusableEntries ?? [:])
    var outline = PlaylistOutline(listing)
    let drafts = try await videos(outline.videoIDs, reusing: confirmed)
    outline.isSettled = listing.confirmed(among: drafts).count == listing.items.count
    return batch(of: drafts, as: outline)
  }

  private var storedOutline: PlaylistOutline? { PlaylistOutline(text: request.outline) }

  private var videoLoader: VideoLoader {
    VideoLoader(api: api, fetcher: fetcher, reusable: request.reusableEntries)
  }

  private func walk(_ playlist: String) -> PlaylistWalk {
    PlaylistWalk(playlist: playlist, api: api, fetcher: fetcher, request: request)
  }

  private func isUnchanged(channel: KnownChannel) async throws -> Bool {
    try await fetcher.isUnchanged(api.channel(id: channel.id))
  }

  private func videos(
    _ ids: [String], reusing confirmed: [String: Draft]
  ) async throws -> [String: Draft] {
    let loaded = try await videoLoader.videos(ids.filter { confirmed[$0] == nil })
    return confirmed.merging(loaded.map { ($0.id, $0) }) { _, new in new }
  }

  private func batch(of drafts: [String: Draft], as outline: PlaylistOutline) -> Batch {
    var batch = Batch(outline.videoIDs.compactMap { drafts[$0] }, cursor: outline.cursor)
    batch.outline = outline.text
    return batch
  }

  private func uploads(
    of known: KnownChannel, channel: () async throws -> Entry?
  ) async throws -> Batch {
    var batch: Batch
    do {
      batch = try await playlist(known.uploads)
    } catch let failure as Failure where failure.kind == .missing {
      // A channel with no public video has no uploads playlist.
      let videoCount = try await channel().flatMap { JSON(text: $0.details) }?["video_count"].int
      guard videoCount == 0 else { throw failure }
      batch = Batch([])
    }
    batch.sourceState = known.sourceState
    return batch
  }

  /// The details are always asked for by id, so that the next request for them is conditional.
  private func lookUp(_ name: String) async throws -> Channel? {
    let isHandle = name.hasPrefix("@")
    guard let id = isHandle ? try await fetcher.load(api.channelID(ofHandle: name)).content : name
    else { return nil }
    return try await fetcher.load(api.channel(id: id)).content
  }
}
