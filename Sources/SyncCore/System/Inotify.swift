import CSyncSystem
import Glibc
import Synchronization

/// An inotify instance that follows some folders by their paths, as they come and go.
final class Inotify: Sendable {
  private typealias Watch = Int32

  private struct Watches {
    var onFolders: Set<Watch> = []
    /// On the nearest ancestor of each folder, for the folder's coming or coming back: the deletion
    /// of a folder is not reported for as long as a file in it is open.
    var onAncestors: Set<Watch> = []

    var all: Set<Watch> { onFolders.union(onAncestors) }
  }

  /// What a queue that has overflowed reports in place of a watch.
  private static let overflow: Watch = -1
  private static let bufferSize = 16384

  let descriptor: Int32
  private let folders: [String: FolderWatch.Events]
  private let watches = Mutex(Watches())

  /// Nil if the user's inotify instances are used up, or a folder may not be listed.
  init?(_ folders: [String: FolderWatch.Events]) {
    self.folders = folders
    descriptor = inotify_init1(O_NONBLOCK | O_CLOEXEC)
    guard descriptor >= 0 else { return nil }
    guard let initial = addWatches() else {
      close()
      return nil
    }
    watches.withLock { $0 = initial }
  }

  func close() {
    Glibc.close(descriptor)
  }

  /// Reads what is queued, renews the watches, and tells whether anything concerned the folders.
  func checkForNews() -> Bool {
    let heard = readEvents()
    return watches.withLock { watches in
      let before = watches
      watches = addWatches() ?? before
      for stale in before.all.subtracting(watches.all) {
        inotify_rm_watch(descriptor, stale)
      }
      return isNews(heard, before: before, after: watches)
    }
  }

  private func isNews(_ heard: Set<Watch>, before: Watches, after: Watches) -> Bool {
    let eventsWereLost = heard.contains(Self.overflow)
    let contentsChanged = !heard.isDisjoint(with: before.onFolders)
    let folderCameOrWent = after.onFolders != before.onFolders
    let folderIsMissing = after.onFolders.count < folders.count
    let folderMayHaveComeAndGone = folderIsMissing && !heard.isDisjoint(with: before.all)
    return eventsWereLost || contentsChanged || folderCameOrWent || folderMayHaveComeAndGone
  }

  /// Nil if a folder exists but cannot be watched.
  private func addWatches() -> Watches? {
    var added = Watches()
    for (folder, events) in folders {
      let ancestors = Path.upwards(from: Path.folder(of: folder))
      let nearest = ancestors.first(where: Path.exists)
      if let nearest, let watch = addWatch(on: nearest, for: .added) {
        added.onAncestors.insert(watch)
      }

      if let watch = addWatch(on: folder, for: events) {
        added.onFolders.insert(watch)
      } else if errno != ENOENT {
        return nil
      }
    }
    return added
  }

  /// Returns nil, with `errno` set, if it cannot.
  private func addWatch(on folder: String, for events: FolderWatch.Events) -> Watch? {
    let mask = events.union(.folderGone).rawValue | UInt32(IN_MASK_ADD)
    let watch = inotify_add_watch(descriptor, folder, mask)
    return watch >= 0 ? watch : nil
  }

  /// The watches that have something to report.
  private func readEvents() -> Set<Watch> {
    var buffer = [UInt8](repeating: 0, count: Self.bufferSize)
    let byteCount = read(descriptor, &buffer, buffer.count)
    let headerSize = MemoryLayout<inotify_event>.size

    var heard: Set<Watch> = []
    var offset = 0
    while offset + headerSize <= byteCount {
      let event = buffer.withUnsafeBytes { bytes in
        bytes.loadUnaligned(fromByteOffset: offset, as: inotify_event.self)
      }
      heard.insert(event.wd)
      offset += headerSize + Int(event.len)
    }
    return heard
  }
}
