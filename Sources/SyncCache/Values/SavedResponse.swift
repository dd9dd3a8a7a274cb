import FoundationEssentials

/// A body that the worker has saved: a URL's response, or an image.
public struct SavedResponse: Sendable, Hashable {
  /// The URL, with any secrets redacted.
  public let url: String
  /// The HTTP status.
  public let status: Int
  /// As in `image/png`.
  public let contentType: String?
  /// The bytes, decompressed.
  public let body: Data
  /// When the origin last confirmed it.
  public let validatedAt: Date
}
