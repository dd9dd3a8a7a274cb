/// What it takes to tell how a list has changed, without the content of its entries.
package struct ListOutline: Sendable {
  /// Differs between two reads if the list's entries may differ.
  package struct Version: Sendable, Equatable {
    /// A rebuilt file starts its revisions again.
    let fileInstance: String
    package let revision: Int
    package let isReadable: Bool

    package init(fileInstance: String, revision: Int, isReadable: Bool) {
      self.fileInstance = fileInstance
      self.revision = revision
      self.isReadable = isReadable
    }
  }

  package let name: String
  package let version: Version
  /// Nil if they have not been read.
  package var keys: [EntryKey]?

  package init(name: String, version: Version, keys: [EntryKey]? = nil) {
    self.name = name
    self.version = version
    self.keys = keys
  }

  init(_ list: ListSummary, fileInstance: String) {
    let version = Version(
      fileInstance: fileInstance, revision: list.revision, isReadable: list.isReadable)
    self.init(name: list.name, version: version)
  }
}
