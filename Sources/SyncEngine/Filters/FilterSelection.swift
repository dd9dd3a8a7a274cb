/// Makes a filter's entries out of its query's matches: each once, and no more than its limit.
struct FilterSelection {
  private struct Candidate {
    let key: Int
    let position: Int
    let link: Int?
  }

  private var candidates: [Candidate] = []
  /// For each link, the one that comes first in `from`.
  private var owners: [Int: Candidate] = [:]

  /// In the order of the query. A match has a URL only if a link is to count once.
  mutating func add(key: Int, position: Int, url: String?) {
    let candidate = Candidate(key: key, position: position, link: url.map(Link.checksum))
    candidates.append(candidate)
    guard let link = candidate.link, position < owners[link]?.position ?? .max else { return }
    owners[link] = candidate
  }

  /// The checksums of the links, by the keys of the entries that stand for them.
  var links: [Int: Int] {
    Dictionary(owners.lazy.map { ($0.value.key, $0.key) }) { first, _ in first }
  }

  func keys(limit: Int?) -> [Int] {
    var keys: [Int] = []
    var seen: Set<Int> = []
    for candidate in candidates {
      guard keys.count < limit ?? .max else { break }
      let isOwner = candidate.link.map { owners[$0]?.key == candidate.key } ?? true
      if isOwner, seen.insert(candidate.key).inserted { keys.append(candidate.key) }
    }
    return keys
  }
}
