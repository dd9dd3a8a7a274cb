import SyncCache
import SyncCore

// How an entry is described, in a terminal, a page and a feed alike.
extension Entry {
  private static let headlineLength = 80
  private static let valuesInHeadline = 4
  private static let depthOfValues = 3

  /// Its title, or the best that it has in place of one.
  package var headline: String {
    func visible(_ text: String?) -> String? {
      text?.printable.trimmed.isEmpty == false ? text : nil
    }
    let opening = visible(title) ?? visible(excerpt(ofLength: Self.headlineLength))
    return opening ?? visible(firstValues) ?? url ?? id
  }

  /// As in `copper · eur 8.5 · usd 9.1`. Nil unless it is an API's item that has any.
  private var firstValues: String? {
    guard kind == .item, let json = try? JSONSlice(Array(details.utf8)) else { return nil }
    let values = json.labelledValues(limit: Self.valuesInHeadline, depth: Self.depthOfValues)
    guard !values.isEmpty else { return nil }
    // Where a source has several lists, an id starts with its list's key.
    let listKey = origin?.after(prefix: source + "/")
    let ownID = listKey.flatMap { id.after(prefix: $0 + ":") } ?? id
    let name = ownID == Self.idOfOnlyItem ? [] : [ownID]
    let parts = (name + values).map { $0.shortened(to: Self.headlineLength / 2) }
    return parts.joined(separator: " · ").words.joined(separator: " ")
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

extension JSONSlice {
  /// Its first strings, numbers and truth values, each after its key. Those of an array stay together.
  fileprivate func labelledValues(limit: Int, depth: Int) -> [String] {
    guard let members, depth > 0 else { return [] }
    var values: [String] = []
    for (key, value) in members {
      guard values.count < limit else { break }
      let scalars = value.elements.map { Array($0.prefix(limit)) } ?? [value]
      let words = scalars.map(\.scalar).compactMap {
        $0.scalarText?.trimmed.nonEmpty ?? $0.bool?.description
      }
      if !words.isEmpty { values.append("\(key) \(words.joined(separator: ", "))") }
      values += value.labelledValues(limit: limit - values.count, depth: depth - 1)
    }
    return values
  }
}
