import SyncCore
import SyncSources

/// Finds the stored posts to which a new decoder has given other ids.
///
/// An id that is made of a post's title and date changes when those are read better: "CafÃ© menu"
/// seems to leave the list, and "Café menu" to arrive. So the arrivals are paired with the
/// departures, by the surest evidence first.
struct Rereading {
  /// A post that is on the list only before the refresh, or only after it.
  struct Candidate {
    let id: String
    let likeness: Likeness
    /// The next post down the list that is on it both times. One that is only read better has not
    /// moved, whereas a new post arrives at one end, and an old one leaves at the other.
    let neighborID: String?
  }

  /// What a pair has to have in common.
  private enum Evidence: CaseIterable {
    case date
    case placeAndContent
    case placeAndTitle
    case place
  }

  private struct Key: Hashable {
    let stem: String
    var neighborID: String?
    var value: Int?
  }

  /// With how many departures each arrival is compared, which keeps the time linear.
  private static let comparisonLimit = 200
  private static let fingerprintLength = 16

  /// Stored ids, by the new ones.
  private(set) var storedIDs: [String: String] = [:]

  /// Both are in the order of the list.
  init(arrivals: [Candidate], departures: [Candidate]) {
    for evidence in Evidence.allCases {
      let claimedIDs = Set(storedIDs.values)
      let arrivals = Self.group(arrivals.filter { storedIDs[$0.id] == nil }, by: evidence)
      let departures = Self.group(departures.filter { !claimedIDs.contains($0.id) }, by: evidence)
      for (key, group) in arrivals { pair(group, with: departures[key] ?? [], by: evidence) }
    }
  }

  /// Among equals the order decides, from the end of the list, since what is new is at its top.
  private mutating func pair(
    _ arrivals: [Candidate], with departures: [Candidate], by evidence: Evidence
  ) {
    // Its date may now come from another field.
    let ignoresDate = evidence == .placeAndContent && arrivals.count == 1 && departures.count == 1
    var unclaimed = departures
    for arrival in arrivals.reversed() {
      let index = unclaimed.suffix(Self.comparisonLimit).lastIndex { departure in
        departure.likeness.mayHaveSameWords(as: arrival.likeness)
          && (ignoresDate || departure.likeness.mayHaveSameDate(as: arrival.likeness))
      }
      if let index { storedIDs[arrival.id] = unclaimed.remove(at: index).id }
    }
  }

  private static func group(_ candidates: [Candidate], by evidence: Evidence) -> [Key: [Candidate]]
  {
    var groups: [Key: [Candidate]] = [:]
    for candidate in candidates {
      if let key = key(of: candidate, for: evidence) { groups[key, default: []].append(candidate) }
    }
    return groups
  }

  /// Nil if the post lacks that evidence.
  private static func key(of candidate: Candidate, for evidence: Evidence) -> Key? {
    var key = Key(stem: stem(of: candidate.id))
    if evidence != .date { key.neighborID = candidate.neighborID }
    switch evidence {
    case .date: key.value = candidate.likeness.time
    case .placeAndContent: key.value = candidate.likeness.contentChecksum
    case .placeAndTitle: key.value = candidate.likeness.titleChecksum
    case .place: return key
    }
    return key.value == nil ? nil : key
  }

  /// The part of an id that no decoder changes: what is visible ASCII, without a fingerprint.
  private static func stem(of id: String) -> String {
    let end = id.utf8.suffix(fingerprintLength)
    let start = id.utf8.dropLast(fingerprintLength)
    let isFingerprint =
      end.count == fingerprintLength && UInt64(Substring(end), radix: 16) != nil
      && start.last?.isOne(of: "#:") != false
    let rest = isFingerprint ? start : id.utf8[...]
    return String(utf8: rest.filter { UTF8.isASCII($0) && !$0.isBlank && $0 != "#" })
  }
}
