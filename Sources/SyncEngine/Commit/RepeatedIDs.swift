import SyncCache
import SyncSources

/// Gives entries that share an id one each, in a way that does not depend on their order.
///
/// The one that is stored under the id keeps it. The others add their fingerprint, and keep that
/// once they have it.
struct RepeatedIDs {
  private struct Candidate {
    let draft: Draft
    let fingerprint: String

    var plainID: String { draft.entry.id }
    var markedID: String { "\(plainID)#\(fingerprint)" }
  }

  private let candidates: [Candidate]
  /// The different fingerprints under each id, in their order.
  private let fingerprints: [String: [String]]

  init(_ drafts: [Draft]) {
    candidates = drafts.map { Candidate(draft: $0, fingerprint: $0.entry.fingerprint) }
    fingerprints = Dictionary(grouping: candidates, by: \.plainID)
      .mapValues { $0.map(\.fingerprint).unique() }
  }

  /// The ids whose stored entries have a say.
  var idsToLookUp: [String] {
    candidates.map(\.markedID) + fingerprints.filter { $0.value.count > 1 }.keys
  }

  func resolved(against stored: [String: Entry]) -> [Draft] {
    let owners = stored.mapValues(\.fingerprint)
    return candidates.map { candidate in
      // A feed has its oldest post last.
      let owner = owners[candidate.plainID] ?? fingerprints[candidate.plainID]?.last
      let keepsPlainID = owner == candidate.fingerprint && stored[candidate.markedID] == nil
      return keepsPlainID ? candidate.draft : candidate.draft.renamed(candidate.markedID)
    }
  }
}
