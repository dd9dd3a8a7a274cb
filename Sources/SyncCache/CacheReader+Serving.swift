import SyncCore

// What the server asks of a reader beyond its public methods.
extension CacheReader {
  /// Nil if there is no cache yet.
  package func fileVersion() throws -> FileVersion? {
    try withTiers { tiers in try tiers.file.read(tiers.file.version(through:)) }
  }

  /// One list, or else each, as one commit left it.
  package func outlines(of name: String? = nil) throws -> [ListOutline] {
    let outlines = try withTiers { tiers in
      let file = tiers.file
      return try file.read { try $0.outlines(of: name, instance: file.instance, at: clock.now) }
    }
    return outlines ?? []
  }

  /// As `submit`, but returns the ticket for `answer(to:)`.
  package func submitForTicket(_ request: WorkerRequest) throws -> String {
    try Inbox(layout).submit(request)
  }

  /// Whether `image(at:)` has one, without reading it.
  package func hasImage(at url: String) throws -> Bool {
    try query { try $0.hasImage(at: url, at: clock.now) } ?? false
  }
}
