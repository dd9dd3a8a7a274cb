import SyncCore

/// Places that hosts compete for. A host gets another only while it holds fewer than are free. So
/// one that is slow holds half of them at most, and any few leave room for the next.
@Loop final class FairShare {
  private var freeCount: Int
  private var heldCounts: [String: Int] = [:]
  private var waiters: [String: ArraySlice<Promise<Void>>] = [:]
  /// The hosts that have waiters, in the order of their next turns.
  private var rotation: ArraySlice<String> = []

  init(places: Int) {
    freeCount = places
  }

  func take(for host: String) async throws -> Permit {
    if waiters[host] == nil, mayEnter(host) {
      enter(host)
    } else {
      let turn = Promise<Void>()
      if waiters[host] == nil { rotation.append(host) }
      waiters[host, default: []].append(turn)
      try await turn.value()
    }
    return Permit { [self] in leave(host) }
  }

  private func mayEnter(_ host: String) -> Bool { heldCounts[host, default: 0] < freeCount }

  private func enter(_ host: String) {
    freeCount -= 1
    heldCounts[host, default: 0] += 1
  }

  private func leave(_ host: String) {
    freeCount += 1
    let heldCount = heldCounts[host, default: 0] - 1
    heldCounts[host] = heldCount > 0 ? heldCount : nil
    admitWaiters()
  }

  /// Only a host that holds a place can be passed over, so a round is short.
  private func admitWaiters() {
    var passedOverCount = 0
    while freeCount > 0, passedOverCount < rotation.count, let host = rotation.popFirst() {
      if mayEnter(host) {
        passedOverCount = 0
        let isWaiting = waiters[host]?.popFirst()?.resolve(.success(())) == true
        if isWaiting { enter(host) }
      } else {
        passedOverCount += 1
      }
      if waiters[host]?.isEmpty == false { rotation.append(host) } else { waiters[host] = nil }
    }
  }
}
