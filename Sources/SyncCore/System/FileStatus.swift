import Glibc

/// When a file was last written, as exactly as the file system knows it.
package struct ModificationTime: Sendable, Comparable {
  let sinceEpoch: Duration

  package static func < (left: Self, right: Self) -> Bool { left.sinceEpoch < right.sinceEpoch }
}

extension stat {
  package var isRegularFile: Bool { st_mode & S_IFMT == S_IFREG }

  package var modificationTime: ModificationTime {
    ModificationTime(sinceEpoch: .seconds(st_mtim.tv_sec) + .nanoseconds(st_mtim.tv_nsec))
  }
}
