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
    guard let known = KnownChannel(sourceState: request.sourceState),
      try await isUnchanged(playlist: known.uploads)
    else { return false }
    return try await request.isFull ? fetcher.isUnchanged(api.channel(id: known.id)) : true
  }

  func isUnchanged(playlist id: String) async throws -> Bool {
    guard let outline = try await walk(id).unchangedOutline() else { return false }
    guard request.isFull else { return outline.isSettled }
    return try await videoLoader.areUnchanged(outline.videoIDs, withCounts: true)
  }

  /// `name` is a channel's id or its handle.
  func uploads(of name: String) async throws -> Batch {
    let known = KnownChannel(sourceState: request.sourceState)
    if let known, let stored = request.reusableEntries {
      return try await uploads(of: known, channel: stored["channel:" + known.id]?.entry)
    }
    guard let channel = try await lookUp(known?.id ?? name) else {
      throw Failure(.missing, "YouTube knows no channel \(name)")
    }
    var batch = try await uploads(of: KnownChannel(channel), channel: channel.entry)
    batch.title = channel.entry.title
    batch.attachments = [Draft(channel.entry)]
    return batch
  }

  func playlist(_ id: String) async throws -> Batch {
    // A full refresh wants only the ids, so an unchanged page need not have been saved.
    if request.isFull, let outline = try await walk(id).unchangedOutline() {
      return try await batch(of: outline, reusing: [:])
    }
    let listing = try await walk(id).listing()
    var confirmed: [String: Draft] = [:]
    for item in listing.items {
      if let stored = request.reusableEntries?[item.id], item.confirms(stored.entry) {
        confirmed[item.id] = stored
      }
    }
    return try await batch(of: PlaylistOutline(listing), reusing: confirmed)
  }

  private var videoLoader: VideoLoader {
    VideoLoader(api: api, fetcher: fetcher, reusable: request.reusableEntries)
  }

  private func walk(_ playlist: String) -> PlaylistWalk {
    PlaylistWalk(playlist: playlist, api: api, fetcher: fetcher, request: request)
  }

  private func batch(
    of outline: PlaylistOutline, reusing confirmed: [String: Draft]
  ) async throws -> Batch {
    var drafts = confirmed
    for draft in try await videoLoader.videos(outline.videoIDs.filter { confirmed[$0] == nil }) {
      drafts[draft.id] = draft
    }
    var outline = outline
    outline.isSettled = drafts.values.allSatisfy(\.entry.isSettledVideo)
    var batch = Batch(outline.videoIDs.compactMap { drafts[$0] }, cursor: outline.cursor)
    batch.outline = outline.text
    return batch
  }

  private func uploads(of known: KnownChannel, channel: Entry?) async throws -> Batch {
    var batch: Batch
    do {
      batch = try await playlist(known.uploads)
    } catch let failure as Failure where failure.kind == .missing {
      // A channel with no public video has no uploads playlist.
      let videoCount = channel.flatMap { JSON(text: $0.details) }?["video_count"].int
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
