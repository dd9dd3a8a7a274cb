import SyncCore

/// Where a cache is, or is to be made.
package struct StoreLocation: Sendable, Equatable {
  package let path: String
  /// Whether a folder that has to be created is for this user alone.
  package let isPrivate: Bool

  /// Whether the files are for their owner and group alone.
  package var isClosed = false

  package init(path: String, isPrivate: Bool = false) {
    self.path = path
    self.isPrivate = isPrivate
  }

  package func createFolder() throws {
    try Path.createFolder(Path.folder(of: path), mode: isPrivate ? 0o700 : 0o777)
  }
}
