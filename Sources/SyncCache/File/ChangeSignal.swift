import SyncCore

/// Wakes its listeners after each commit. They share one inotify instance, of which a user has only 128.
final class ChangeSignal: Sendable {
  private struct State {
    var listeners: [Int: AsyncStream<Void>.Continuation] = [:]
    var lastID = 0
    var watch: FolderWatch?
  }

  private let path: String
  private let state = Locked(State())

  init(path: String) { self.path = path }

  /// Ticks once at the start, and then after any commit. Ticks that nobody has taken yet merge.
  func ticks(for timeout: Duration? = nil) -> AsyncStream<Void> {
    let (stream, listener) = AsyncStream.makeStream(
      of: Void.self, bufferingPolicy: .bufferingNewest(1))
    let id = state.withLock { state in
      state.lastID += 1
      state.listeners[state.lastID] = listener
      state.watch = state.watch ?? watch()
      return state.lastID
    }
    listener.yield()
    let alarm = timeout.map { Alarm(after: $0) { listener.finish() } }
    listener.onTermination = { [self] _ in
      withExtendedLifetime(alarm) {}
      state.withLock { state in
        state.listeners[id] = nil
        if state.listeners.isEmpty { state.watch = nil }
      }
    }
    return stream
  }

  private func watch() -> FolderWatch {
    let folders = [Path.folder(of: path), CacheLayout(database: path).folder].unique()
    return FolderWatch(
      Dictionary(uniqueKeysWithValues: folders.map { ($0, [.written, .added, .removed]) })
    ) {
      [weak self] in
      for listener in self?.state.withLock({ Array($0.listeners.values) }) ?? [] {
        listener.yield()
      }
    }
  }
}
