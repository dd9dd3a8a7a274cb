import SyncCore
import SyncHTML

/// RSS 2.0, RSS 1.0 and Atom. Publishers mix their vocabularies, so one reader takes all three.
struct XMLFeed: RecordReader {
  enum Format {
    case atom
    case rss
  }

  static let rootNames: Set = ["rss", "rdf", "feed"]

  private let documentBase: LinkBase
  private var format = Format.rss
  /// What the posts inherit. Unless it is given, it is as much as has come before the first of them.
  private var inherited: XMLChannel?
  private var posts: PostList

  static func read(_ bytes: [UInt8], charset: String?, base: LinkBase, into posts: PostList) throws
    -> Feed
  {
    let fresh = XMLFeed(documentBase: base, posts: posts)
    var reader = fresh
    let root = try reader.read(bytes, charset: charset)
    let channel = try reader.wholeChannel(under: root)
    // Few feeds describe themselves after their posts. Those are read again, rather than holding
    // the posts of every feed back.
    if let inherited = reader.inherited, inherited != channel {
      reader = fresh
      reader.inherited = channel
      _ = try reader.read(bytes, charset: charset)
    }
    return Feed(title: channel.head.title, posts: reader.posts)
  }

  mutating func begin(root: Element) throws {
    switch root.name {
    case "feed": format = .atom
    case "rss", "rdf:rdf": format = .rss
    default:
      let name = root.name.shortened(to: 40)
      throw Failure.invalidData(
        "not a feed: the document starts with <\(name)>, not with <rss>, <feed> or <rdf:RDF>")
    }
  }

  func role(of name: String, in parent: Element) -> ElementRole {
    FeedVocabulary.role(of: name, in: parent, format: format)
  }

  mutating func add(_ item: Element, within ancestors: [Element]) throws {
    guard let root = ancestors.first, let parent = ancestors.last else { return }
    let channel = inherited ?? channel(root.children("channel").first ?? parent, under: root)
    inherited = channel
    let post = XMLFeedItem(item, format: format, feedBase: channel.base).post
    try posts.add(post, in: channel.head)
  }

  private func wholeChannel(under root: Element) throws -> XMLChannel {
    guard let element = format == .atom ? root : root.children("channel").first else {
      throw Failure.invalidData("not a feed: <\(root.name)> has no <channel>")
    }
    return channel(element, under: root)
  }

  private func channel(_ element: Element, under root: Element) -> XMLChannel {
    let outerBase = format == .atom ? documentBase : documentBase.inside(root)
    return XMLChannel(element, format: format, base: outerBase.inside(element))
  }
}
