/// Something to fetch, and how to read it.
package struct Resource<Value: Sendable>: Sendable {
  package var fetch: Fetch
  /// Pure. It runs on another thread, and also for the saved body after a 304.
  package let decode: @Sendable (Reply) throws -> Value
  /// Whether the response is saved, to make the next request conditional.
  package var isSaved = true
  /// Without its body, a response can still show that a list is unchanged, but cannot be decoded again.
  package var savesBody = true
  /// For an origin that sends its ETag in the body.
  package var tag: (@Sendable (Value) -> String?)?

  package init(_ fetch: Fetch, decode: @escaping @Sendable (Reply) throws -> Value) {
    self.fetch = fetch
    self.decode = decode
  }
}
