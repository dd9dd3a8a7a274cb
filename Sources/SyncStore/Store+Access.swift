import SyncCache
import SyncCore

// Keeping what a credential has fetched from other users.
extension Store {
  /// From now on, also any new file. `reason` is for the log, if that is news to anyone.
  package func closeToOthers(because reason: String) async throws {
    location.isClosed = true
    let isKnown = try await read { try $0.settings.isSet(.filesAreClosed) } && layout.isClosed
    try layout.closeToOthers()
    guard !isKnown else { return }
    try await write(makesRoom: true) { try $0.settings.set(.filesAreClosed, to: true) }
    guard !layout.isInPrivateFolder else { return }
    log.warning(
      """
      \(reason), so \(layout.database) is now closed to all but its owner and group; add its \
      readers to that group, or set "world_readable": true
      """)
  }

  /// Undoes `closeToOthers`, and leaves the modes that a person has chosen.
  package func reopenToOthers() async throws {
    location.isClosed = false
    guard try await read({ try $0.settings.isSet(.filesAreClosed) }) else { return }
    layout.openToOthers()
    try await write(makesRoom: true) { try $0.settings.set(.filesAreClosed, to: false) }
  }
}
