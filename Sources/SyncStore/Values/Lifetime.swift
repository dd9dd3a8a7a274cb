import FoundationEssentials

/// The times that the origin's confirmation gives to what is stored.
package struct Lifetime: Sendable, Equatable {
  package let refreshedAt: Date
  package let staleAt: Date
  package let expiresAt: Date

  package init(refreshedAt: Date, staleAt: Date, expiresAt: Date) {
    self.refreshedAt = refreshedAt
    self.staleAt = min(staleAt, expiresAt)
    self.expiresAt = expiresAt
  }
}
