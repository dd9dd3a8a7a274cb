import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncStore
import Testing

@testable import SyncEngine

/// The pure decisions on links, duplicates and arrivals.
struct FilterSelectionTests {
  @Test(arguments: [
    ("https://example.com/a", "http://WWW.Example.com/a/#top", true),
    ("https://example.com", "https://example.com/?utm_source=x&utm_medium=y", true),
    ("https://example.com/a?id=1&p=2", "https://example.com/a/?utm_x=1&id=1&utm_y&p=2#c?d", true),
    ("https://example.com/a?id=1", "https://example.com/a?id=2", false),
    ("https://example.com/a?b", "https://example.com/ab", false),
    ("https://example.com/a?x=utm_1", "https://example.com/a", false),
    ("https://example.com/A", "https://example.com/a", false),
    ("https://example.com:8080/", "https://example.com/", false),
    ("https://wwwexample.com/", "https://example.com/", false),
  ])
  func linksAreTheSameOrNot(one: String, other: String, areSame: Bool) {
    #expect((Link.checksum(of: one) == Link.checksum(of: other)) == areSame)
  }

  @Test func aLinksChecksumNeverChanges() {
    #expect(
      Link.checksum(of: "https://www.example.com/a/?b=1&c") == Checksum("example.com/a?b=1?c").value
    )
  }

  @Test(arguments: 1...20) func anyTextHasAChecksumThatItsFragmentDoesNotChange(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let pieces = ["/", "//", "?", "&", "www.", "utm_", "é", ":", "a"]
    for _ in 0..<100 {
      let text = (0..<random.int(0...8)).map { _ in pieces[random.int(0...8)] }.joined()
      #expect(Link.checksum(of: text) == Link.checksum(of: text + "#/?"))
    }
  }

  @Test(arguments: 1...100) func aSelectionIsWhatTheSlowWayGives(seed: Int) {
    var random = SeededGenerator(seed: seed)
    func url(_ key: Int) -> String? { key % 4 == 0 ? nil : "https://example.com/\(key % 7)" }
    let offered = (1...30).map { (key: random.int(1...20), position: $0) }
    let matches = offered.filter { _ in random.chance(0.7) }.shuffled(using: &random)
    var selection = FilterSelection()
    for match in matches {
      selection.add(
        key: match.key, position: match.position, link: url(match.key).map(Link.checksum))
    }
    let byPosition = matches.sorted { $0.position < $1.position }.map(\.key)
    func origin(_ key: Int) -> Int { key % 3 }
    func isRepeated(_ key: Int) -> Bool { key % 5 == 0 }
    let provenances = selection.rivals.map { key in
      (
        key,
        ListingTable.Provenance(
          origin: origin(key), title: "\(key % 2)", isLinkRepeated: isRepeated(key))
      )
    }
    let expected = matches.map(\.key).unique().filter { key in
      let earlier = byPosition.prefix { $0 != key }.filter {
        url(key) != nil && url($0) == url(key)
      }
      guard isRepeated(key) else { return earlier.allSatisfy { origin($0) == origin(key) } }
      return earlier.first { $0 % 2 == key % 2 }.map(origin) ?? origin(key) == origin(key)
    }
    let keys = selection.keys(provenances: Dictionary(uniqueKeysWithValues: provenances))
    #expect(keys == expected)
  }

  @Test(arguments: 1...100) func eachNewcomerReturnsOrIsAddedAndOnlyAKnownLinkIsSilent(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let now = Date(unixSeconds: 1000)
    func link() -> Int? { random.chance(0.3) ? nil : random.int(1...5) }
    let memories = (1...20).filter { _ in random.chance(0.4) }.map { number in
      ArrivalTable.Memory(
        seq: 100 + number, identity: number, origin: random.int(1...2), link: link(),
        forgetAt: random.chance(0.2) ? nil : now + .seconds(random.int(-2...2)))
    }
    let newcomers = (1...20).filter { _ in random.chance(0.5) }.map {
      ArrivalTable.Newcomer(entry: -$0, identity: $0, origin: random.int(1...2), link: link())
    }
    let diff = ArrivalDiff(newcomers, memories: memories, at: now)

    let current = memories.filter { $0.forgetAt.map { $0 > now } ?? true }
    let known = Set(current.map(\.identity))
    #expect(diff.unknown == newcomers.filter { !known.contains($0.identity) })
    #expect(diff.returning.count + diff.unknown.count == newcomers.count)
    #expect(diff.returning.allSatisfy { $0.key == 100 + $0.value.identity })
    let remembered = memories.filter { !diff.outdated.contains($0.seq) }.map(\.identity)
    #expect(Set(remembered).isDisjoint(with: diff.unknown.map(\.identity)), "each has one row")
    for newcomer in diff.unknown {
      let origins = Set(current.filter { $0.link != nil && $0.link == newcomer.link }.map(\.origin))
      let isTwin = origins == [3 - newcomer.origin]
      #expect(diff.twins.contains(newcomer.entry) == isTwin)
    }
  }
}
