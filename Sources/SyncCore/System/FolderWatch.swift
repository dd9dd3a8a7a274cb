import CSyncSystem
import Dispatch
import Glibc

/// Calls back, through inotify, when something happens in some folders. They need not exist yet, and may be replaced.
package final class FolderWatch: @unchecked Sendable {
  package struct Events: OptionSet, Sendable {
    package static let written = Events(rawValue: UInt32(IN_CLOSE_WRITE))
    package static let added = Events(rawValue: UInt32(IN_CREATE | IN_MOVED_TO))
    package static let removed = Events(rawValue: UInt32(IN_DELETE | IN_MOVED_FROM))
    static let folderGone = Events(rawValue: UInt32(IN_DELETE_SELF | IN_MOVE_SELF))

    package let rawValue: UInt32

    package init(rawValue: UInt32) { self.rawValue = rawValue }
  }

  private let source: any DispatchSourceProtocol

  package init(_ folders: [String: Events], _ notify: @escaping @Sendable () -> Void) {
    let queue = DispatchQueue(label: "syncworker.watch")
    let inotify = inotify_init1(O_NONBLOCK | O_CLOEXEC)
    if inotify >= 0, let watches = Self.arm(inotify, folders) {
      let armed = Locked(watches)
      source = DispatchSource.makeReadSource(fileDescriptor: inotify, queue: queue)
      source.setCancelHandler { close(inotify) }
      source.setEventHandler {
        var events = [UInt8](repeating: 0, count: 16384)
        _ = read(inotify, &events, events.count)
        armed.withLock { armed in
          guard let watches = Self.arm(inotify, folders) else { return }
          for stale in armed.subtracting(watches) { inotify_rm_watch(inotify, stale) }
          armed = watches
        }
        notify()
      }
    } else {
      // The user's inotify instances are used up, or a folder may not be listed.
      if inotify >= 0 { close(inotify) }
      let timer = DispatchSource.makeTimerSource(queue: queue)
      timer.schedule(deadline: .now() + 1, repeating: 1)
      timer.setEventHandler(handler: notify)
      source = timer
    }
    source.resume()
  }

  deinit { source.cancel() }

  private static func arm(_ inotify: Int32, _ folders: [String: Events]) -> Set<Int32>? {
    let watches = folders.map { watch(inotify, $0, $1) }
    return watches.contains(-1) ? nil : Set(watches)
  }

  /// Watches a folder, or else its nearest ancestor until the folder appears.
  private static func watch(_ inotify: Int32, _ folder: String, _ events: Events) -> Int32 {
    let mask = events.union(.folderGone).rawValue | UInt32(IN_MASK_ADD)
    let own = inotify_add_watch(inotify, folder, mask)
    guard own < 0, errno == ENOENT, Path.folder(of: folder) != folder else { return own }
    let ancestor = watch(inotify, Path.folder(of: folder), .added)
    // The folder may have appeared before its parent was watched.
    let second = inotify_add_watch(inotify, folder, mask)
    return second < 0 ? ancestor : second
  }
}
