import SyncCache
import SyncCore

// How an entry is described, in a terminal, a page and a feed alike.
extension Entry {
  private static let headlineLength = 80

  /// Its title, or the best that it has in place of one.
  package var headline: String {
    func visible(_ text: String?) -> String? {
      text?.printable.trimmed.isEmpty == false ? text : nil
    }
    return visible(title) ?? visible(excerpt(ofLength: Self.headlineLength)) ?? url ?? id
  }

  /// The start of its text, on one line.
  package func excerpt(ofLength length: Int) -> String? {
    // This is enough, and spares splitting the whole of a long text into words.
    guard let opening = text?.shortened(to: 3 * length) else { return nil }
    return opening.words.joined(separator: " ").shortened(to: length)
  }

  /// The host that it links to.
  package var site: String? {
    // The host follows the two slashes of `https://`, and any user's name. A browser takes a
    // backslash for a slash.
    guard let rest = url?.parts("/").dropFirst(2).first else { return nil }
    let authority = String(utf8: rest.utf8.prefix { !$0.isOne(of: "?#\\") })
    let host = authority.parts("@").last ?? authority
    return host.after(prefix: "www.") ?? host
  }

  /// Each with its points. Empty unless this is a poll.
  package var pollOptions: [String] {
    guard kind == .poll else { return [] }
    return (parsedDetails["options"].array ?? []).map { option in
      let votes = option["score"].int.map { " (\($0.counting("point")))" } ?? ""
      return (option["text"].string ?? "") + votes
    }
  }

  /// The files that come with a post, such as an episode's sound.
  package var enclosures: [(url: String, type: String?, length: Int?)] {
    guard kind == .post else { return [] }
    return (parsedDetails["enclosures"].array ?? []).compactMap { enclosure in
      guard let url = enclosure["url"].string, url.isWebAddress else { return nil }
      return (url, enclosure["type"].string, enclosure["length"].int)
    }
  }

  package var parsedDetails: JSON { JSON(text: details) ?? .null }
}
