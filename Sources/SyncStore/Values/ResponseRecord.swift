import FoundationEssentials
import SyncCore

/// What is known of a response without reading its body.
package struct ResponseRecord: Sendable, Equatable {
  /// The row, once it is stored.
  package var key: Int?
  package var status = 200
  package var contentType: String?
  package var etag: String?
  package var lastModified: String?
  /// The server ignores its own ETag, so only the date is sent.
  package var distrustsETag = false
  /// Of the URL after redirects, the only one to which the validators apply.
  package var finalURLChecksum = 0
  /// False once it is evicted, and if there was no room for it.
  package var hasBody = true
  package var size = 0
  package var checksum = 0
  /// The seconds of freshness that the server last declared.
  package var declaredLifetime = 0
  package var freshUntil = Date.distantPast
  package var downloadedAt: Date
  package var validatedAt: Date
  package var expiresAt: Date
  /// For `get`, the status line and the headers. For a source, at most what leads to the next page.
  package var head: String?
  package var fetchNumber = FetchNumber.unknown

  package init(downloadedAt: Date, expiresAt: Date) {
    self.downloadedAt = downloadedAt
    validatedAt = downloadedAt
    self.expiresAt = expiresAt
  }
}
