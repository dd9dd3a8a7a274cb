import SyncCore

/// A request is sent once more when it has failed through no fault of the origin's.
enum Attempt {
  case first
  /// On a new connection that no other request uses, so that none can bring about its end.
  case second

  /// The first attempt has failed where the second may succeed.
  struct Retry: Error {}
}
