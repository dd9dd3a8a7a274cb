import SyncCore

/// What a feed says of itself, and lends to its posts. Each of them repeats it, so it is bounded.
struct FeedHead: Equatable {
  private static let longestText = 200
  private static let longestLink = 500

  let title: String?
  let author: String?
  let siteURL: String?
  let artworkURL: String?

  init(title: String?, author: String?, siteURL: String?, artworkURL: String?) {
    self.title = title?.shortened(to: Self.longestText)
    self.author = author?.shortened(to: Self.longestText)
    self.siteURL = siteURL.flatMap(Self.inheritable)
    self.artworkURL = artworkURL.flatMap(Self.inheritable)
  }

  static func isInheritable(link: String) -> Bool { link.utf8.count <= longestLink }

  private static func inheritable(link: String) -> String? {
    isInheritable(link: link) ? link : nil
  }
}
