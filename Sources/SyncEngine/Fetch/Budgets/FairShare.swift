import SyncCore

/// Places that hosts compete for. A host gets another only while it holds fewer than are free. So
/// one that is slow holds half of them at most, and any few leave room for the next.
@Loop final class FairShare {
  @Loop private final class Host {
    var heldCount = 0
    var waiters: ArraySlice<Promise<Void>> = []
  }

  private var freeCount: Int
  /// Those that hold a place or wait for one.
  private var hosts: [String: Host] = [:]
  /// Those that wait, in the order of their next turns.
  private var rotation: ArraySlice<Host> = []

  init(places: Int) {
    freeCount = places
  }

  func take(for name: String) async throws -> Permit {
    let host = hosts[name] ?? Host()
    hosts[name] = host
    if host.waiters.isEmpty, mayEnter(host) {
      enter(host)
    } else {
      let turn = Promise<Void>()
      if host.waiters.isEmpty { rotation.append(host) }
      host.waiters.append(turn)
      try await turn.value()
    }
    return Permit { [self] in
      leave(host)
      if host.heldCount == 0, host.waiters.isEmpty { hosts[name] = nil }
    }
  }

  private func mayEnter(_ host: Host) -> Bool { host.heldCount < freeCount }

  private func enter(_ host: Host) {
    freeCount -= 1
    host.heldCount += 1
  }

  /// Only a host that holds a place can be passed over, so the search is short.
  private func leave(_ leaving: Host) {
    freeCount += 1
    leaving.heldCount -= 1
    while freeCount > 0, let index = rotation.firstIndex(where: mayEnter) {
      rotation.swapAt(rotation.startIndex, index)
      guard let host = rotation.popFirst(), let turn = host.waiters.popFirst() else { continue }
      let isStillWaiting = turn.resolve(.success(()))
      if isStillWaiting { enter(host) }
      if !host.waiters.isEmpty { rotation.append(host) }
    }
  }
}
