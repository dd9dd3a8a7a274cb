import SyncCore
import SyncStore

/// Makes a filter's entries out of its query's matches: each once, and each link once if it is to be.
struct FilterSelection {
  typealias Provenance = ListingTable.Provenance

  private struct Candidate {
    let key: Int
    let position: Int
  }

  /// Who has offered a link so far.
  private struct Claims {
    var origins: Set<Int> = []
    var originsByTitle: [String?: Int] = [:]
  }

  private var candidates: [Candidate] = []
  /// The checksums of the links that count only once, by their entries' keys.
  private var links: [Int: Int] = [:]

  /// In the order of the query. A match has a link only if that is to count once.
  mutating func add(key: Int, position: Int, link: Int?) {
    candidates.append(Candidate(key: key, position: position))
    if let link { links[key] = link }
  }

  /// The keys of the entries that have their link in common with another.
  var rivals: [Int] {
    var counts: [Int: Int] = [:]
    for link in links.values { counts[link, default: 0] += 1 }
    return links.filter { counts[$0.value] != 1 }.map(\.key)
  }

  /// `provenances` are those of the `rivals`, by their keys.
  func keys(provenances: [Int: Provenance]) -> [Int] {
    let duplicates = duplicates(by: provenances)
    return candidates.map(\.key).filter { !duplicates.contains($0) }.unique()
  }

  /// What each entry is to be remembered by, so that its duplicates do not arrive. It is stored.
  func links(provenances: [Int: Provenance]) -> [Int: Int] {
    var links = links
    for (key, entry) in provenances where entry.isLinkRepeated {
      links[key] = links[key].map { Checksum("\($0) \(entry.title ?? "")").value }
    }
    return links
  }

  /// Those whose link a list that comes earlier in `from` has too. Where a list gives one link to
  /// several entries, as podcasts do, it takes the same title as well.
  private func duplicates(by provenances: [Int: Provenance]) -> Set<Int> {
    let rivals = candidates.filter { provenances[$0.key] != nil }
    var claimsByLink: [Int?: Claims] = [:]
    var duplicates: Set<Int> = []
    for key in rivals.sorted(by: { $0.position < $1.position }).map(\.key).unique() {
      guard let entry = provenances[key] else { continue }
      var claims = claimsByLink.removeValue(forKey: links[key]) ?? Claims()
      let firstWithTitle = claims.originsByTitle[entry.title] ?? entry.origin
      let isDuplicate =
        entry.isLinkRepeated
        ? firstWithTitle != entry.origin : !claims.origins.isSubset(of: [entry.origin])
      if isDuplicate { duplicates.insert(key) }
      claims.origins.insert(entry.origin)
      claims.originsByTitle[entry.title] = firstWithTitle
      claimsByLink[links[key]] = claims
    }
    return duplicates
  }
}
