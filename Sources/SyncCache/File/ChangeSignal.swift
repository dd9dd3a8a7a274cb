import SyncCore
import Synchronization

/// Wakes its listeners after each commit. They share one inotify instance, of which a user has
/// only 128.
final class ChangeSignal: Sendable {
  private struct State {
    var listeners: [Int: AsyncStream<Void>.Continuation] = [:]
    var lastID = 0
    var watch: FolderWatch?
  }

  private let path: String
  private let state = Mutex(State())

  init(path: String) {
    self.path = path
  }

  /// Ticks once at the start, and then after any commit. Ticks that nobody has taken yet merge.
  func ticks(for timeout: Duration? = nil) -> AsyncStream<Void> {
    let ticks = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
    let listener = ticks.continuation
    let id = add(listener)
    listener.yield()
    let alarm = timeout.map { Alarm(after: $0) { listener.finish() } }
    listener.onTermination = { [self] _ in
      withExtendedLifetime(alarm) { removeListener(id) }
    }
    return ticks.stream
  }

  /// Wakes the listeners now.
  func tick() {
    let listeners = state.withLock { Array($0.listeners.values) }
    for listener in listeners { listener.yield() }
  }

  private func add(_ listener: AsyncStream<Void>.Continuation) -> Int {
    state.withLock { state in
      state.lastID += 1
      state.listeners[state.lastID] = listener
      if state.watch == nil { state.watch = makeWatch() }
      return state.lastID
    }
  }

  private func removeListener(_ id: Int) {
    state.withLock { state in
      state.listeners[id] = nil
      if state.listeners.isEmpty { state.watch = nil }
    }
  }

  /// The two folders differ if the path is a symbolic link.
  private func makeWatch() -> FolderWatch {
    var folders: [String: FolderWatch.Events] = [:]
    for folder in [Path.folder(of: path), CacheLayout(database: path).folder] {
      folders[folder] = [.written, .added, .removed]
    }
    return FolderWatch(folders) { [weak self] in self?.tick() }
  }
}
