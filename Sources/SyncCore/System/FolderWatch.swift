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
        let heard = Self.readEvents(inotify)
        let isNews = armed.withLock { armed in
          let before = armed
          armed = Self.arm(inotify, folders) ?? armed
          for stale in before.all.subtracting(armed.all) { inotify_rm_watch(inotify, stale) }
          // A folder that is missing may have come and gone again since the last look.
          if armed.own.count < folders.count, !heard.isDisjoint(with: before.all) { return true }
          // A queue that has overflowed reports the watch -1.
          return armed.own != before.own || !heard.isDisjoint(with: before.own)
            || heard.contains(-1)
        }
        if isNews { notify() }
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

  /// Watches the folders that exist, and the nearest ancestor of each for the folder's coming or coming back: the
  /// deletion of a folder is not reported for as long as a file in it is open.
  private static func arm(_ inotify: Int32, _ folders: [String: Events]) -> (
    own: Set<Int32>, all: Set<Int32>
  )? {
    func watch(_ folder: String, _ events: Events) -> Int32? {
      let watch = inotify_add_watch(
        inotify, folder, events.union(.folderGone).rawValue | UInt32(IN_MASK_ADD))
      return watch < 0 ? nil : watch
    }
    var (own, all) = (Set<Int32>(), Set<Int32>())
    for (folder, events) in folders {
      let ancestors = Path.upwards(from: Path.folder(of: folder))
      if let parent = ancestors.first(where: Path.exists).flatMap({ watch($0, .added) }) {
        all.insert(parent)
      }
      if let watch = watch(folder, events) {
        own.insert(watch)
      } else if errno != ENOENT {
        return nil
      }
    }
    return (own, all.union(own))
  }

  /// The watches that have something to report.
  private static func readEvents(_ inotify: Int32) -> Set<Int32> {
    var buffer = [UInt8](repeating: 0, count: 16384)
    let (count, size) = (read(inotify, &buffer, buffer.count), MemoryLayout<inotify_event>.size)
    var (heard, offset) = (Set<Int32>(), 0)
    while offset + size <= count {
      let event = buffer.withUnsafeBytes {
        $0.loadUnaligned(fromByteOffset: offset, as: inotify_event.self)
      }
      heard.insert(event.wd)
      offset += size + Int(event.len)
    }
    return heard
  }
}
