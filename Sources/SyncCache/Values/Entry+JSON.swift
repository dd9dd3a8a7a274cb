import FoundationEssentials
import SyncCore

extension Entry: Encodable {
  /// Encodes the entry as the commands print it: the keys are the columns of the view `entries` and
  /// `discussion_url`, times are Unix seconds, an unknown value is null, and `details` is an object.
  public func encode(to encoder: any Encoder) throws {
    try json.encode(to: encoder)
  }
}

extension Entry {
  /// Decodes `details` into a type of the caller's. Throws a `DecodingError` if it does not fit.
  ///
  /// ```swift
  /// struct Post: Decodable { let feedTitle: String? }
  /// let decoder = JSONDecoder()
  /// decoder.keyDecodingStrategy = .convertFromSnakeCase
  /// let post = try entry.decodeDetails(as: Post.self, using: decoder)
  /// ```
  public func decodeDetails<Details: Decodable>(
    as type: Details.Type = Details.self, using decoder: JSONDecoder = JSONDecoder()
  ) throws -> Details {
    try decoder.decode(type, from: Data(details.utf8))
  }

  package var json: JSON {
    [
      "source": source,
      "id": id,
      "kind": kind.rawValue,
      "title": title,
      "url": url,
      "author": author,
      "text": text,
      "html": html,
      "published_at": publishedAt,
      "image_url": imageURL,
      "score": score,
      "comment_count": commentCount,
      "details": JSON(text: details),
      "first_seen_at": firstSeenAt,
      "refreshed_at": refreshedAt,
      "discussion_url": discussionURL,
    ]
  }
}
