/// Admits a limited number of tasks for each key, in order of arrival.
package final class Gate: Sendable {
  private struct Lane {
    var inside = 0
    var waiting: ArraySlice<Promise<Void>> = []
  }

  private let lanes = Locked([String: Lane]())

  package init() {}

  /// Waits for a place. Unless this throws, the caller must call `leave`.
  package func enter(_ key: String, limit: Int) async throws {
    let turn = lanes.withLock { lanes -> Promise<Void>? in
      guard lanes[key, default: Lane()].inside >= limit else {
        lanes[key, default: Lane()].inside += 1
        return nil
      }
      let turn = Promise<Void>()
      lanes[key]?.waiting.append(turn)
      return turn
    }
    try await turn?.value()
  }

  package func leave(_ key: String) {
    // The place passes straight to the first waiter that has not been cancelled.
    while let next = lanes.withLock({ Self.successor(in: &$0, key) }) {
      if next.resolve(.success(())) { return }
    }
  }

  private static func successor(in lanes: inout [String: Lane], _ key: String) -> Promise<Void>? {
    guard let index = lanes.index(forKey: key) else { return nil }
    if let next = lanes.values[index].waiting.popFirst() { return next }
    lanes.values[index].inside -= 1
    if lanes.values[index].inside == 0 { lanes.remove(at: index) }
    return nil
  }
}
