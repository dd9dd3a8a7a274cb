import CSyncSystem
import Dispatch

/// Calls back when something happens in some folders. They need not exist yet, and may be replaced.
package final class FolderWatch: @unchecked Sendable {
  package struct Events: OptionSet, Sendable {
    package static let written = Events(rawValue: UInt32(IN_CLOSE_WRITE))
    package static let added = Events(rawValue: UInt32(IN_CREATE | IN_MOVED_TO))
    package static let removed = Events(rawValue: UInt32(IN_DELETE | IN_MOVED_FROM))
    static let folderGone = Events(rawValue: UInt32(IN_DELETE_SELF | IN_MOVE_SELF))

    package let rawValue: UInt32

    package init(rawValue: UInt32) {
      self.rawValue = rawValue
    }
  }

  private static let pollingInterval = DispatchTimeInterval.seconds(1)

  private let source: any DispatchSourceProtocol

  package init(_ folders: [String: Events], _ notify: @escaping @Sendable () -> Void) {
    let queue = DispatchQueue(label: "syncworker.watch")
    if let inotify = Inotify(folders) {
      source = DispatchSource.makeReadSource(fileDescriptor: inotify.descriptor, queue: queue)
      source.setCancelHandler { inotify.close() }
      source.setEventHandler {
        if inotify.checkForNews() { notify() }
      }
    } else {
      let timer = DispatchSource.makeTimerSource(queue: queue)
      timer.schedule(deadline: .now() + Self.pollingInterval, repeating: Self.pollingInterval)
      timer.setEventHandler(handler: notify)
      source = timer
    }
    source.resume()
  }

  deinit {
    source.cancel()
  }
}
