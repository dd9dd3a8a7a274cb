/// Why the cache does not have what was asked for, and what to do about it.
package struct Absence: Error, CustomStringConvertible {
  package enum Kind: Sendable {
    case noCache
    /// The list is configured, but was never loaded or has expired.
    case notLoaded
    /// Nothing goes by that name.
    case unknown
  }

  package let kind: Kind
  package let description: String

  package init(_ kind: Kind, _ description: String) {
    self.kind = kind
    self.description = description
  }
}
