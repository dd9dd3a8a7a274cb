import SyncHTML

/// An RSS `channel` or an Atom `feed`, without its posts.
struct XMLChannel: Equatable {
  let head: FeedHead
  let base: LinkBase

  init(_ channel: Element, format: XMLFeed.Format, base: LinkBase) {
    let artwork =
      channel.attribute("href", of: "itunes:image")
      ?? channel.attribute("url", of: "media:thumbnail")
      ?? channel.first("image")?.first("url")?.text
      ?? channel.first("logo")?.text
    self.base = base.inheritable
    head = FeedHead(
      title: channel.first(of: ["title", "dc:title"]) { $0.titleText(in: format) },
      author: channel.author,
      siteURL: channel.alternateLink(from: base).map(base.withoutSecrets),
      artworkURL: artwork.flatMap(base.link))
  }
}
